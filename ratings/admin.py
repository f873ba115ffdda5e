from typing import ClassVar

from django.contrib import admin

from common.admin.lists import GameFilter
from common.admin.operations import Operation, Outcome, StaffRequest
from common.admin.read_only import ReadOnlyAdmin
from ratings.models import HeadToHead, Ladder, LadderBudget, LadderMatch, LedgerRow, Rating, Strength

from .services import ledger


@Operation("rebuild", "Rebuild ratings", "calculate", slow=True)
def rebuild(request: StaffRequest, ladder: Ladder) -> Outcome:
    """The ledger, ratings and head-to-head records of this game are worked out again from its matches, in the order
    that they were first entered. A sound ladder comes out the same. New results wait until it is done.
    """
    return f"Rebuilt the ratings from {ledger.rebuild(ladder.game, request.user):,} matches."


@admin.register(Ladder)
class Ladders(ReadOnlyAdmin):
    columns = ("game", "league_founded", "revision", "fitted_revision")
    search_fields = ("game",)
    list_filter = ("league_founded",)
    site_path = "/ratings/{row.game}"
    related_lists = {"ratings.Rating": "game", "ratings.LedgerRow": "game"}
    operations = (rebuild,)


class _ByPlayer(ReadOnlyAdmin):
    search_fields: ClassVar[tuple[str, ...]] = ("player",)
    search_help_text = "A player's name"
    list_filter = (GameFilter,)


@admin.register(Rating)
class Ratings(_ByPlayer):
    columns = ("player", "game", "rating", "wins", "draws", "losses")
    ordering = ("game", "-rating", "id")
    sortable_by = ("rating", "wins")


@admin.register(LedgerRow)
class Ledger(_ByPlayer):
    columns = ("at", "game", "player", "match", "rank", "before", "after", "k")
    details = ("version", "number")
    search_fields = ("player", "match")
    search_help_text = "A player's name, or a match's id"


@admin.register(HeadToHead)
class HeadToHeads(_ByPlayer):
    columns = ("player", "version", "opponent", "opponent_version", "game", "wins", "draws", "losses")


@admin.register(Strength)
class Strengths(_ByPlayer):
    columns = ("player", "version", "game", "value", "low", "high", "matches", "placed")
    sortable_by = ("value",)


@admin.register(LadderMatch)
class LadderMatches(_ByPlayer):
    columns = ("created_at", "game", "player", "opponent", "match", "seconds")
    ordering = ("-created_at",)


@admin.register(LadderBudget)
class LadderBudgets(ReadOnlyAdmin):
    columns = ("name", "seconds", "topped_up_at", "quiet_until")
    search_fields = ("name",)
    list_filter = ("topped_up_at",)
