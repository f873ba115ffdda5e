"""What has happened in a match: its log, as pages, as a stream and as an export; its bots' notes; and its review."""

from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.paging import next_url, page_of
from common.errors import Conflict, Invalid
from common.grouping.lanes import LaneName
from common.rates import client_address
from common.waiting.feeds import respond
from games import present, selectors
from games.realtime.feeds import MatchExport, MatchStream
from games.services import reviews
from games.storage import logs

from . import replies, requests
from .batch import read_id
from .matches import OpenMatchViewSet

_STREAM_SECONDS = 600
_TOKEN = OpenApiParameter("token", description="The `invite_token` of a private match.")
_LAST_EVENT_ID = OpenApiParameter("Last-Event-ID", int, OpenApiParameter.HEADER, description="The last seq received.")


class MatchHistory(OpenMatchViewSet):
    @extend_schema(operation_id="get_log", parameters=[requests.LogQuery], responses=page_of(replies.Entry))
    @action(detail=True)
    def log(self, request: Request, id: str) -> Response:
        """The turn log, as you may see it. It is open to all once the match is over."""
        query = requests.LogQuery.query(request)
        viewer, match = present.Viewer(self.viewer, self.guest(query), query["text"]), self.read_match(id, query)
        entries = logs.read(match, query["after"], query["limit"])
        following = next_url(request, "after", entries[-1].seq) if entries and entries[-1].seq < match.seq else None
        return Response({"results": viewer.entries(match, entries), "next": following})

    @extend_schema(
        operation_id="stream_match",
        parameters=[requests.StreamQuery, _LAST_EVENT_ID],
        responses={(200, "text/event-stream"): replies.StreamEvent, 204: None},
    )
    @action(detail=True, lane=LaneName.ONE_MATCH)
    def stream(self, request: Request, id: str) -> HttpResponseBase:
        """Server-Sent Events: an `entry` for each log entry, with its seq as the id, and then the `match`.

        The stream closes when the match is over, or after ten minutes. Resuming it after the last entry of a match that
        is over gives 204, which tells a browser to stop.
        """
        query = requests.StreamQuery.query(request)
        viewer, after = present.Viewer(self.viewer, self.guest(query), query["text"]), query["after"]
        if last_id := request.headers.get("Last-Event-ID", "").strip():
            if not (last_id.isascii() and last_id.isdigit() and len(last_id) < 10):
                raise Invalid({"Last-Event-ID": "Give the seq of the last entry that you received."})
            after = int(last_id)
            match = self.read_match(id, query)
            if match.over and after >= match.seq:
                return HttpResponse(status=204)
        return respond(request, MatchStream(request, read_id(id), viewer, self.token(query), after), _STREAM_SECONDS)

    @extend_schema(operation_id="export_match", parameters=[_TOKEN], responses=replies.Export)
    @action(detail=True)
    def export(self, request: Request, id: str) -> HttpResponseBase:
        """A match that is over, with its seed and whole log. `cardhall verify` checks it."""
        match = self.read_match(id, {"token": request.query_params.get("token")})
        if not match.over:
            raise Conflict("A match can be exported once it is over. Until then, read its log.")
        return respond(request, MatchExport(request, match), 0)

    @extend_schema(operation_id="get_notes", responses=page_of(replies.Note))
    @action(detail=True, permission_classes=[IsAuthenticated])
    def notes(self, request: Request, id: str) -> Response:
        """Read your bots' notes on their moves, once the match is over."""
        match = self.read_match(id, {})
        if not match.over:
            raise Conflict("Notes can be read once the match is over, since they may tell a bot's cards.")
        return self.show_all([replies.Note(note).data for note in selectors.own_notes(match, self.caller)])

    @extend_schema(
        operation_id="get_review",
        parameters=[requests.WithToken],
        responses={200: replies.Review, 202: replies.ReviewProgress},
    )
    @action(detail=True, lane=LaneName.SLOW)
    def review(self, request: Request, id: str) -> Response:
        """Each seat's chance of winning move by move, and the price of each decision, once the match is over.

        The first request has a worker begin the review. Until it is ready the answer is 202, so ask again.
        """
        match = self.read_match(id, requests.WithToken.query(request))
        body, status = reviews.shown(reviews.of_match(match, reviews.caller(self.viewer, client_address(request))))
        return Response(body, status, headers={"Retry-After": "1"} if status == 202 else None)
