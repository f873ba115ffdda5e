"""The admin of matches. Staff see a running match as spectators do, without its seed or hands."""

from typing import Any, ClassVar

import orjson
from django.contrib import admin
from django.db.models import Q

from common.admin import display
from common.admin.lists import GameFilter, named_filter, word_filter
from common.admin.operations import Operation, Outcome, StaffRequest
from common.admin.read_only import ReadOnlyAdmin
from games import present
from games.models import Incident, LogPack, LogRow, Match, NoteBatch, Rematch, Review, Seat, Webhook
from games.storage import logs
from games.workflows import workflows
from players import names
from players.models import Player

_LAST_ENTRIES = 20
_MOST_TOURNAMENTS = 1000
MatchStatusFilter = named_filter("match_status", lambda: {word: Q(match__status=word) for word in Match.Status.values})


@Operation(
    "void",
    "Void",
    "cancel",
    applies=lambda _, match: match.status != Match.Status.VOID,
    effects=lambda match: [workflows.effect_of_voiding(match)],
    dangerous=True,
)
def void(request: StaffRequest, match: Match) -> Outcome:
    """The match ends with no result, and this can't be undone. If it had finished, it is taken out of the ratings.
    Its log stays.
    """
    workflows.void(match.pk, request.user)
    return "Voided the match."


@admin.register(Match)
class Matches(ReadOnlyAdmin):
    columns = ("id", "game", "status", "players", "moves", "rated", "created_at")
    details = (
        *("started_at", "ended_at", "due_at", "void_reason", "tournament", "creator", "options", "rules_version"),
        *("move_seconds", "bank_seconds", "unrated_reason", "counted", "seed_once_over"),
    )
    deferred_fields = ("seed", "state", "invite_token", "movable")
    ordering = ("-created_at", "-id")
    sortable_by = ("created_at",)
    search_fields = ("id", "tournament", "seats")
    search_help_text = "Players, a tournament, or a match's address"
    list_filter = ("status", GameFilter, "rated", "void_reason", "created_at")
    site_path = "/matches/{row.pk}"
    operations = (void,)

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

    @admin.display(description="Seed")
    def seed_once_over(self, match: Match) -> str:
        return match.seed if match.over else "Secret until the match is over"

    def related(self, row: Match) -> dict[str, str]:
        title, log = ("Log packs", LogPack) if row.packed or row.unattended else ("Log entries", LogRow)
        return {title: display.list_url(log, match=row.pk), "Incidents": display.list_url(Incident, match=row.pk)}

    def panels(self, row: Match) -> dict[str, str]:
        results = {number: result for number, *result in row.seats.values_list("number", "rank", "score")}
        seats = [
            [n, display.link(Player, c.player_id, c.name), c.version, *results.get(n, (None, None)), c.timeouts, c.left]
            for n, c in enumerate(row.seat_states)
        ]
        return {
            "Seats": display.table(["Seat", "Player", "Version", "Rank", "Score", "Timeouts", "Left"], seats),
            "The end of the log": _log_table(row, max(0, row.seq - _LAST_ENTRIES), _LAST_ENTRIES),
        }


@admin.register(Seat)
class Seats(ReadOnlyAdmin):
    columns = ("id", "match", "number", "player", "version", "live", "rank", "score", "created_at")
    search_fields = ("match", "player")
    search_help_text = "A match's id, or a player's name"
    list_filter = ("live", "created_at")


class _ByMatch(ReadOnlyAdmin):
    search_fields: ClassVar[tuple[str, ...]] = ("match",)
    search_help_text = "A match's id"
    list_filter: ClassVar[Any] = (MatchStatusFilter,)


@admin.register(Rematch)
class Rematches(_ByMatch):
    columns = ("past", "match")
    search_fields = ("past", "match")
    search_help_text = "Either match's id"


@admin.register(Review)
class Reviews(_ByMatch):
    columns = ("created_at", "match", "status", "done", "total")
    deferred_fields = ("recording", "findings", "seats")
    ordering = ("-created_at",)
    list_filter = ("status",)


def _spectator_entries(match: Match, after: int, limit: int) -> list[dict[str, Any]]:
    return present.entries_at_seat(match, None, logs.read(match, after, limit))


def _log_table(match: Match, after: int, limit: int) -> str:
    rows = []
    for entry in _spectator_entries(match, after, limit):
        events = [event["type"] for event in entry["events"]]
        rows.append([entry["seq"], entry["seat"], entry["action"] or entry["kind"], entry["by"], events])
    return display.table(["Seq", "Seat", "Action", "By", "Events"], rows)


@admin.register(LogRow)
class LogRows(_ByMatch):
    columns = ("id", "match", "seq", "kind", "seat", "move", "by", "at")
    details = ("public_events",)
    deferred_fields = ("events",)
    list_filter = (
        word_filter("kind", "start", "move", "resign", "forfeit", "void"),
        word_filter("by", "player", "clock", "house", "staff"),
    )

    @admin.display(description="Action")
    def move(self, row: LogRow) -> str:
        return display.plain(row.action if row.match.over else row.shown_action)

    @admin.display(description="Events")
    def public_events(self, row: LogRow) -> str:
        entries = _spectator_entries(row.match, row.seq - 1, 1)
        return " ".join(orjson.dumps(event).decode() for entry in entries for event in entry["events"]) or display.EMPTY


@admin.register(LogPack)
class LogPacks(_ByMatch):
    columns = ("id", "match", "first_seq", "last_seq")
    deferred_fields = ("data",)

    def panels(self, row: LogPack) -> dict[str, str]:
        return {"Entries": _log_table(row.match, row.first_seq - 1, row.last_seq - row.first_seq + 1)}


@admin.register(NoteBatch)
class NoteBatches(_ByMatch):
    """Says that notes exist. Their text is for the bot's owner alone."""

    columns = ("id", "match", "seat")
    deferred_fields = ("notes",)


@admin.register(Incident)
class Incidents(ReadOnlyAdmin):
    columns = ("at", "player", "kind", "match", "what_happened")
    search_fields = ("player", "match")
    search_help_text = "A bot's name, or a match's id"
    list_filter = ("kind", "at")

    def what_happened(self, incident: Incident) -> str:
        """A traceback quotes the bot's code, which only its owner may read."""
        return incident.detail if incident.kind == Incident.Kind.ERROR else incident.told()


@admin.register(Webhook)
class Webhooks(ReadOnlyAdmin):
    columns = ("player", "state", "failures", "last_called_at", "due_at", "last_error")
    deferred_fields = ("seen", "results")
    sortable_by = ("failures", "last_called_at")
    search_fields = ("player", "last_error")
    search_help_text = "A bot's name, or words from an error"
    list_filter = (named_filter("state", lambda: {"failing": Q(failures__gt=0), "healthy": Q(failures=0)}),)
    related_lists = {"games.Incident": "player"}

    def state(self, hook: Webhook) -> str:
        return display.badge("failing" if hook.failures else "healthy")
