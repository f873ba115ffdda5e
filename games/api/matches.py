"""Creating and finding matches."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from cardhall.bots import house_bots
from cardhall.rules import GAMES, Game, rules_text
from cardhall.rules.options import Option
from common import uptime
from common.api.paging import next_url, page_of
from common.errors import Forbidden, NotAuthenticated, NotFound
from common.grouping.lanes import LaneName, in_lane
from common.waiting.feeds import respond
from games import present, selectors
from games.models import Match
from games.realtime.feeds import MatchPoll
from games.services import creation, maintenance
from games.workflows import workflows
from players.api.base import IDEMPOTENCY_KEY, ApiViewSet, PublicViewSet
from players.models import Player
from players.services import guests

from . import replies, requests
from .batch import read_id

_OPTIONS = OpenApiParameter("options", dict, style="form", explode=True, description="As `stacking=same`.")


@extend_schema(tags=["matches"])
class MatchViewSet(ApiViewSet):
    def show_match(self, match: Match, status: int = 200, guest: Player | None = None) -> Response:
        return Response(present.Viewer(self.viewer, guest).match(match, uptime.in_request().downtime), status=status)

    def guest(self, given: dict[str, Any]) -> Player | None:
        """The caller's guest that a request names as `player`."""
        if not given.get("player"):
            return None
        if self.viewer is None:
            raise NotAuthenticated("`player` needs the key of the guest's owner. Send `Authorization: Bearer KEY`.")
        return guests.own(self.viewer, given["player"])

    def token(self, given: dict[str, Any]) -> str | None:
        """The site's own pages send it in a cookie."""
        return given.get("token") or self.request.COOKIES.get("invite")

    def read_match(self, id: str, given: dict[str, Any]) -> Match:
        return maintenance.current_for(self.viewer, read_id(id), uptime.in_request(), self.token(given))


class OpenMatchViewSet(MatchViewSet):
    """Needs no key."""

    permission_classes = (AllowAny,)


def _option(option: Option) -> dict[str, Any]:
    bounds = {"min": option.least, "max": option.most} if option.most else {}
    return {
        "label": option.label,
        "description": option.help,
        "house_rule": option.house_rule,
        **bounds,
        **({"choices": option.choices} if option.choices else {}),
    }


def _game(game: type[Game]) -> dict[str, Any]:
    return {
        "slug": game.slug,
        "title": game.title,
        "rules_version": game.rules_version,
        "min_seats": game.min_seats,
        "max_seats": game.max_seats,
        "options": {option.name: option.default for option in game.known_options},
        "option_info": {option.name: _option(option) for option in game.known_options},
        "family_rules": dict(game.family_rules),
        "house_bots": list(house_bots(game.slug)),
    }


class Games(OpenMatchViewSet):
    lookup_field = "slug"

    @extend_schema(operation_id="list_games", responses=page_of(replies.Game))
    def list(self, request: Request) -> Response:
        """The games, with their seats, options and house bots."""
        return self.show_all([_game(game) for game in GAMES.values()])

    @extend_schema(operation_id="get_rules", parameters=[_OPTIONS], responses=replies.Rules)
    @action(detail=True)
    def rules(self, request: Request, slug: str) -> Response:
        """A game's rules as text, for the options that the query gives."""
        if (game := GAMES.get(slug.lower())) is None:
            raise NotFound(f"There is no game {slug[:40]!r}. The games are: {', '.join(GAMES)}.")
        options = game.check_setup(game.min_seats, request.query_params.dict())
        return Response({"game": game.slug, "options": options, "text": rules_text(game.slug, options)})


class Matches(MatchViewSet, PublicViewSet):
    @extend_schema(operation_id="list_matches", parameters=[requests.MatchFilter], responses=page_of(replies.Match))
    def list(self, request: Request) -> Response:
        """List matches, newest first.

        `player=me&status=waiting` includes your invitations. Private matches that you may see are listed only under
        a `player` or a `tournament`.
        """
        query = requests.MatchFilter.query(request)
        wanted = {name: read_id(query[name]) for name in ("game", "status", "tournament") if name in query}
        player = self.player(query["player"]) if "player" in query else None
        asker = self.viewer if player or "tournament" in query else None
        limit, cursor = query["limit"], query.get("cursor")
        found, cursor = selectors.newest(limit, player, cursor, viewer=asker, with_state=True, **wanted)
        shown = [present.Viewer(self.viewer).match(match, uptime.in_request().downtime) for match in found]
        return Response({"results": shown, "next": cursor and next_url(request, "cursor", cursor)})

    @extend_schema(
        operation_id="create_match",
        parameters=[IDEMPOTENCY_KEY],
        request=requests.NewMatch,
        responses={201: replies.Match},
    )
    def create(self, request: Request) -> Response:
        """Create a match. The cards are dealt as soon as everyone sits."""
        given = requests.NewMatch.read(request.data)
        match_id = self.create_once(lambda: creation.create(self.caller, **given).id)
        return self.show_match(self.read_match(match_id, {}), status=201)

    @extend_schema(operation_id="void_match", request=None, responses=replies.Match)
    @action(["post"], detail=True, permission_classes=[IsAuthenticated])
    def void(self, request: Request, id: str) -> Response:
        """Void a match, even a finished one, and take it out of ratings and standings. For staff."""
        if not self.caller.is_staff:
            raise Forbidden("Only staff may do this.")
        return self.show_match(workflows.void(read_id(id), self.caller))


@in_lane(LaneName.ONE_MATCH)
class OneMatch(OpenMatchViewSet):
    @extend_schema(operation_id="get_match", parameters=[requests.Poll], responses=replies.Match)
    def retrieve(self, request: Request, id: str) -> HttpResponseBase:
        """The match as you may see it. With `after` and `wait`, as soon as there is something new."""
        query = requests.Poll.query(request)
        viewer = present.Viewer(self.viewer, self.guest(query), query["text"])
        feed = MatchPoll(request, read_id(id), viewer, self.token(query), query.get("after", -1))
        return respond(request, feed, query["wait"])
