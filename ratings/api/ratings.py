"""Ladders, the ledger, and each player's history and records."""

from collections.abc import Sequence

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.api.paging import next_url, page_of, page_or_csv
from common.errors import Invalid
from common.spreadsheet import as_csv, as_text, csv_download
from games.api.batch import read_id
from players.api.base import PublicViewSet
from ratings import selectors
from ratings.models import LedgerRow

from . import replies, requests

_RECORD = ("matches", "wins", "draws", "losses", "provisional")


class Ratings(PublicViewSet):
    @extend_schema(operation_id="get_ladder", parameters=[requests.LadderQuery], responses=page_or_csv(replies.Rating))
    def list(self, request: Request) -> HttpResponseBase:
        """A game's ladder, best first."""
        query = requests.LadderQuery.query(request)
        game = query["game"]
        if query["format"] == "csv":
            return csv_download(_ladder_csv(selectors.ladder(game, query["order"])), f"ladder-{game}.csv")
        # Ranks are no column's, so the cursor is the number of rows already given.
        cursor, limit = query.get("cursor", "0"), query["limit"]
        if not cursor.isdecimal():
            raise Invalid({"cursor": "Not a cursor of this list. Follow the `next` address."})
        stop = int(cursor) + limit
        rows = selectors.ladder(game, query["order"], int(cursor), stop + 1)
        following = next_url(request, "cursor", stop) if len(rows) > limit else None
        return Response({"results": replies.Rating(rows[:limit], many=True).data, "next": following})

    @extend_schema(operation_id="get_ledger", parameters=[requests.LedgerFilter], responses=page_of(replies.LedgerRow))
    @action(detail=False)
    def ledger(self, request: Request) -> Response:
        """Every change of rating, oldest first."""
        query = requests.LedgerFilter.query(request)
        rows = LedgerRow.objects.filter(**{name: read_id(query[name]) for name in ("game", "match") if name in query})
        if "player" in query:
            rows = rows.filter(player=self.player(query["player"]))
        return self.show_page(replies.LedgerRow, query, rows.select_related("player"), "id")

    @extend_schema(
        operation_id="get_rating_history", parameters=[requests.HistoryQuery], responses=page_of(replies.RatingPoint)
    )
    @action(detail=False)
    def history(self, request: Request) -> Response:
        """A player's rating from its first match to its latest, thinned evenly to plot."""
        query = requests.HistoryQuery.query(request)
        rows = selectors.history(self.player(query["player"]), query["game"], query["points"])
        return self.show_all(list(replies.RatingPoint(rows, many=True).data))

    @extend_schema(
        operation_id="get_head_to_head", parameters=[requests.HeadToHeadFilter], responses=page_of(replies.HeadToHead)
    )
    @action(detail=False, url_path="head-to-head")
    def head_to_head(self, request: Request) -> Response:
        """A player's rated record against each opponent, counting only the present versions of both."""
        query = requests.HeadToHeadFilter.query(request)
        records = selectors.head_to_head(self.player(query["player"]), query.get("game"))
        if "opponent" in query:
            records = records.filter(opponent=self.player(query["opponent"]))
        return self.show_page(replies.HeadToHead, query, records, "id")


def _ladder_csv(rows: Sequence[selectors.LadderRow]) -> str:
    strength = ["strength_rank", "strength", "strength_low", "strength_high", "placed"]
    headings = ["rank", "player", "owner", "kind", "version", "rating", *_RECORD, *strength, "plays_like"]
    return as_csv([headings, *map(_cells, rows)])


def _cells(row: selectors.LadderRow) -> list[object]:
    player = row.rating.player
    return [
        row.rating_rank,
        as_text(player.name),
        as_text(player.owner.name if player.owner else ""),
        player.kind,
        as_text(player.version),
        f"{row.rating.rating:.1f}",
        *(getattr(row.rating, name) for name in _RECORD),
        row.strength_rank,
        *([f"{figure:.1f}" for figure in row.strength.estimate] if row.strength else [""] * 3),
        row.placed,
        row.plays_like["bot"] if row.plays_like else "",
    ]
