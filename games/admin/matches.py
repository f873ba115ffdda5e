from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.urls import reverse
from django.utils.html import format_html

from common.admin import display
from common.admin.lists import GameFilter
from common.admin.operations import Operation, OperationResult
from common.admin.read_only import ReadOnlyAdmin
from games.models import Incident, LogPack, LogRow, Match, Rematch, Review, Seat
from games.workflows import workflows
from players import names
from players.models import Player

from .logs import MatchStatusFilter, log_table

_LAST_ENTRIES = 20
_MOST_TOURNAMENTS = 1000


class Void(Operation[Match]):
    slug, title, icon = "void", "Void", "cancel"
    explanation = (
        "The match ends with no result, and this can't be undone. If it had finished, it is taken out of the ratings. "
        "Its log stays."
    )
    dangerous = True

    def explain(self) -> str:
        return f"{self.explanation} {workflows.effect_of_voiding(self.row)}".strip()

    def applies(self) -> bool:
        return self.row.status != Match.Status.VOID

    def perform(self, given: dict[str, Any]) -> OperationResult:
        workflows.void(self.row.pk, self.operator)
        return OperationResult("Voided the match.")


@admin.register(Match)
class Matches(ReadOnlyAdmin):
    columns = ("id", "game", "status", "players", "moves", "rated", "created_at")
    details = (
        *("started_at", "ended_at", "due_at", "void_reason", "part_of", "creator", "options", "rules_version"),
        *("move_seconds", "bank_seconds", "unrated_reason", "counted", "seed_once_over"),
    )
    deferred_fields = ("seed", "state", "invite_token", "movable")
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    search_fields = ("id", "tournament", "seats")
    search_help_text = "Players, a tournament, or a match's address"
    list_filter = ("status", GameFilter, "rated", "void_reason", "created_at")
    operations = (Void,)

    def found_by(self, name: str, term: str) -> Q:
        if name == "seats":
            player = Player.objects.filter(Q(handle=names.handle(term)) | Q(name=term)).only("pk").first()
            return Q(pk__in=Seat.objects.filter(player=player).values("match") if player else [])
        if name == "tournament":
            named = Match.tournament.get_queryset().filter(name__icontains=term)
            return Q(tournament__in=[term.lower(), *named.values_list("pk", flat=True)[:_MOST_TOURNAMENTS]])
        return Q((name, term.lower()))

    def players(self, match: Match) -> str:
        return ", ".join(seat_state.name or "(open)" for seat_state in match.seat_states)

    @admin.display(description="Tournament")
    def part_of(self, match: Match) -> str:
        if not match.tournament_id:
            return display.EMPTY
        url = reverse("admin:tournaments_tournament_change", args=[match.tournament_id])
        return format_html('<a class="ch-link" href="{}">{}</a>', url, match.tournament_id)

    @admin.display(description="Seed")
    def seed_once_over(self, match: Match) -> str:
        return match.seed if match.over else "Secret until the match is over"

    def site_url(self, row: Match) -> str:
        return f"/matches/{row.pk}"

    def related(self, row: Match) -> dict[str, str]:
        logs: dict[str, Any] = {"Log packs": LogPack} if row.packed or row.unattended else {"Log entries": LogRow}
        return {
            title: display.list_url(model, match=row.pk) for title, model in (logs | {"Incidents": Incident}).items()
        }

    def panels(self, row: Match) -> dict[str, str]:
        results = {number: result for number, *result in row.seats.values_list("number", "rank", "score")}
        seats = [
            [n, display.link(Player, c.player_id, c.name), c.version, *results.get(n, (None, None)), c.timeouts, c.left]
            for n, c in enumerate(row.seat_states)
        ]
        return {
            "Seats": display.table(["Seat", "Player", "Version", "Rank", "Score", "Timeouts", "Left"], seats),
            "The end of the log": log_table(row, max(0, row.seq - _LAST_ENTRIES), _LAST_ENTRIES),
        }


@admin.register(Seat)
class Seats(ReadOnlyAdmin):
    columns = ("id", "match", "number", "player", "version", "live", "rank", "score", "created_at")
    search_fields = ("match", "player")
    search_help_text = "A match's id, or a player's name"
    list_filter = ("live", "created_at")


@admin.register(Rematch)
class Rematches(ReadOnlyAdmin):
    columns = ("past", "match")
    search_fields = ("past", "match")
    search_help_text = "Either match's id"
    list_filter = (MatchStatusFilter,)


@admin.register(Review)
class Reviews(ReadOnlyAdmin):
    columns = ("created_at", "match", "status", "done", "total")
    deferred_fields = ("recording", "findings", "seats")
    ordering = ("-created_at",)
    search_fields = ("match",)
    search_help_text = "A match's id"
    list_filter = ("status",)
