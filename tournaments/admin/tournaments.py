from typing import Any

from django.contrib import admin
from django.db.models import Q

from common.admin import display
from common.admin.lists import GameFilter
from common.admin.operations import Operation, OperationResult
from common.admin.read_only import ReadOnlyAdmin
from games.models import Match
from tournaments.models import Entry, Pairing, Tournament
from tournaments.services import tournaments

TERMS = (
    *("table_size", "matches_per_pairing", "rounds", "sprt", "options", "move_seconds", "bank_seconds"),
    *("rated", "unrated_reason", "description", "private", "hosted_only"),
    *("max_entrants", "max_entries_per_owner", "entry_code"),
)


class Start(Operation[Tournament]):
    slug, title, icon = "start", "Start", "play_arrow"
    explanation = "Entries close, the entrants are seeded, and the first matches are dealt."

    def applies(self) -> bool:
        return self.row.open

    def perform(self, given: dict[str, Any]) -> OperationResult:
        tournaments.start(self.operator, self.row.pk)
        return OperationResult("Started the tournament.")


class Cancel(Operation[Tournament]):
    slug, title, icon = "cancel", "Cancel tournament", "cancel"
    explanation = "No more matches are dealt, and this can't be undone. Those already dealt finish and count."
    dangerous = True

    def applies(self) -> bool:
        return not self.row.over

    def perform(self, given: dict[str, Any]) -> OperationResult:
        tournaments.cancel(self.operator, self.row.pk)
        return OperationResult("Cancelled the tournament.")


class CompetitionAdmin(ReadOnlyAdmin):
    """What the lists of tournaments and schedules share."""

    ordering = ("-created_at", "-id")
    search_fields = ("id", "name", "creator")
    search_help_text = "Part of a name, an id, or a creator's name"

    def named(self, term: str) -> Q:
        return Q(pk=term.lower()) | Q(name__iexact=term)

    def site_url(self, row: Any) -> str:
        return f"/{self.opts.model_name}s/{row.pk}"


@admin.register(Tournament)
class Tournaments(CompetitionAdmin):
    columns = ("name", "game", "format", "status", "entrant_count", "progress", "created_at")
    details = (
        *("id", "creator", "schedule", "qualify_from", "qualify_top", "note"),
        *(*Tournament.TIMES, "started_at", "ended_at", *TERMS),
    )
    deferred_fields = Tournament.BULKY
    sortable_by = ("created_at",)
    list_filter = ("status", GameFilter, "format", "rated", "created_at")
    operations = (Start, Cancel)

    def progress(self, tournament: Tournament) -> str:
        return f"{tournament.done:,} of {tournament.total:,}" if tournament.started_at else display.EMPTY

    def related(self, row: Tournament) -> dict[str, str]:
        return {
            "Entries": display.list_url(Entry, tournament=row.pk),
            "Pairings": display.list_url(Pairing, tournament=row.pk),
            "Matches": display.list_url(Match, q=row.pk),
        }


@admin.register(Entry)
class Entries(ReadOnlyAdmin):
    columns = ("id", "player", "tournament", "seed", "version", "withdrawn", "created_at")
    details = ("hosted_version", "pinned", *Entry.TOTALS)
    deferred_fields = ("record",)
    search_fields = ("player", "tournament")
    search_help_text = "A bot or a tournament"
    list_filter = ("withdrawn", "created_at")


@admin.register(Pairing)
class Pairings(ReadOnlyAdmin):
    columns = ("id", "tournament", "round", "table", "leg", "status", "match")
    details = ("seeds", "ranks", "absent", "deals")
    search_fields = ("tournament", "match")
    search_help_text = "A tournament, or a match's id"
    list_filter = ("status",)
