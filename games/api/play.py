"""Making moves, and learning what went wrong with them."""

from typing import Any

import orjson
from django.http import HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common import uptime
from common.api.paging import PageQuery, page, page_of
from common.errors import Conflict, Invalid
from common.grouping.lanes import LaneName, in_lane
from common.times import rfc3339
from common.waiting.feeds import respond
from games import present, selectors
from games.models import Incident
from games.realtime import inbox
from games.realtime.feeds import PlayPoll
from games.services import moves, webhook_schedule
from players import selectors as players
from players.api.base import ApiView, ApiViewSet
from players.services import guests, presence

from . import replies, requests
from .batch import NewMove, read_move

MOVES_MADE, MATCH_IDS = "cardhall.moves_made", "cardhall.match_ids"
"""Keys of `request.META`, for the metrics and the log line."""


def _play(view: ApiView, batch: list[moves.Move], now: uptime.Uptime) -> moves.Played:
    played = moves.play(view.caller, batch, now)
    view.request.META.update({MOVES_MADE: played.applied, MATCH_IDS: list(played.matches)})
    view.count_unless_moved(played.applied > 0)
    return played


@extend_schema(tags=["moves"])
@in_lane(LaneName.ONE_MATCH)
class Moves(ApiView):
    carries_moves = True

    @extend_schema(operation_id="make_move", parameters=[requests.InWords], request=NewMove, responses=replies.Match)
    def post(self, request: Request, id: str) -> HttpResponse:
        """Make a move. It is durable when the answer comes, and safe to send again if none does."""
        now = uptime.in_request()
        move, text = read_move(id, request.data), requests.InWords.wanted(request)
        played = _play(self, [move], now)
        if problem := played.problems[0]:
            raise problem
        viewer = present.Viewer(self.caller, guests.own(self.caller, move.player) if move.player else None, text)
        shown = viewer.match(played.matches[move.match], uptime.in_request().downtime)
        return HttpResponse(orjson.dumps(shown), content_type="application/json")  # quicker than DRF's Response


@extend_schema(tags=["moves"])
@in_lane(LaneName.PLAY)
class Play(ApiView):
    carries_moves = True

    @extend_schema(operation_id="play", parameters=[requests.InWords], request=requests.Play, responses=replies.Inbox)
    def post(self, request: Request) -> HttpResponseBase:
        """Make moves in any of your matches, and learn where you are to move and what has ended."""
        now = uptime.in_request()
        given, text = requests.Play.read(request.data), requests.InWords.wanted(request)
        batch = given.get("moves") or []
        if given.get("as") != "guests":
            presence.heard_from(self.caller)
        elif unnamed := [index for index, move in enumerate(batch) if move.player is None]:
            raise Invalid({f"moves.{unnamed[0]}.player": "Name the guest that makes this move."})
        played = _play(self, batch, now)
        feed = PlayPoll(request, self.caller, given, inbox.results(batch, played.problems), text)
        return respond(request, feed, 0 if any(played.problems) else given["wait"], must_answer=bool(batch))


class BotHealth(ApiViewSet):
    lookup_field = "name"

    @extend_schema(operation_id="ping_webhook", request=None, responses={204: None})
    @action(["post"], detail=True)
    def ping(self, request: Request, name: str) -> Response:
        """Have your bot's webhook called now. One that has just started is then online without waiting for a retry."""
        bot = players.own_bot(self.caller, name, or_itself=True)
        if not bot.webhook_url:
            raise Conflict(f"{bot.name} has no `webhook_url`, so the server will never call it. Its owner can set one.")
        webhook_schedule.start_or_stop(bot)
        return Response(status=204)

    @extend_schema(operation_id="list_incidents", parameters=[PageQuery], responses=page_of(replies.Incident))
    @action(detail=True)
    def incidents(self, request: Request, name: str) -> Response:
        """Your bot's timeouts, illegal actions, forfeits and webhook errors of the last two weeks, newest first."""
        bot = players.own_bot(self.caller, name, or_itself=True)

        def show(incident: Incident) -> dict[str, Any]:
            detail = incident.told(to_the_bot=bot == self.caller)
            about = {"match": incident.match_id, "draft": incident.draft}
            return {"at": rfc3339(incident.at), "kind": incident.kind, **about, "detail": detail}

        found = selectors.incidents_of(bot).select_related("match")
        return page(request, PageQuery.query(request), found, ["-id"], show)
