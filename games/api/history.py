"""What has happened in a match: its log, as pages, as a stream and as an export."""

from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from common import uptime
from common.api.paging import next_url, page_of
from common.errors import Conflict, Invalid
from common.waiting.feeds import respond
from games import present
from games.realtime.feeds import MatchStream
from games.services import maintenance
from games.storage import logs
from players.api.base import ApiView

from . import replies, requests
from .batch import read_id

_STREAM_SECONDS = 600
_LAST_EVENT_ID = OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER, description="The last seq received.")


@extend_schema(tags=["matches"])
class Log(ApiView):
    permission_classes = (AllowAny,)

    @extend_schema(operation_id="get_log", parameters=[requests.LogQuery], responses=page_of(replies.Entry))
    def get(self, request: Request, id: str) -> Response:
        """The turn log, as you may see it. It is open to all once the match is over."""
        query, match = requests.LogQuery.query(request), maintenance.current(read_id(id), uptime.in_request())
        entries = logs.read(match, query["after"], query["limit"])
        following = next_url(request, "after", entries[-1].seq) if entries and entries[-1].seq < match.seq else None
        return Response({"results": present.entries(match, self.viewer, entries), "next": following})


@extend_schema(tags=["matches"])
class Stream(ApiView):
    permission_classes = (AllowAny,)

    @extend_schema(
        operation_id="stream_match",
        parameters=[requests.StreamQuery, _LAST_EVENT_ID],
        responses={(200, "text/event-stream"): replies.StreamEvent, 204: None},
    )
    def get(self, request: Request, id: str) -> HttpResponseBase:
        """Server-Sent Events: an `entry` for each log entry, with its seq as the id, and then the `match`.

        The stream closes when the match is over, or after ten minutes. Resuming it after the last entry of a match that
        is over gives 204, which tells a browser to stop.
        """
        after = requests.StreamQuery.query(request)["after"]
        if last_id := request.headers.get("Last-Event-ID", "").strip():
            if not (last_id.isascii() and last_id.isdigit() and len(last_id) < 10):
                raise Invalid({"Last-Event-ID": "Give the seq of the last entry that you received."})
            after = int(last_id)
            match = maintenance.current(read_id(id), uptime.in_request())
            if match.over and after >= match.seq:
                return HttpResponse(status=204)
        return respond(request, MatchStream(read_id(id), self.viewer, after), _STREAM_SECONDS)


@extend_schema(tags=["matches"])
class Export(ApiView):
    permission_classes = (AllowAny,)

    @extend_schema(operation_id="export_match", responses=replies.Export)
    def get(self, request: Request, id: str) -> Response:
        """A match that is over, with its seed and whole log. `cardhall verify` checks it."""
        match = maintenance.current(read_id(id), uptime.in_request())
        if not match.over:
            raise Conflict("A match can be exported once it is over. Until then, read its log.")
        return Response(present.export(match))
