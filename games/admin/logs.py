"""Matches' logs and notes, showing only what a spectator may see."""

from typing import Any

import orjson
from django.contrib import admin
from django.db.models import Q

from common.admin import display
from common.admin.lists import named_filter, word_filter
from common.admin.read_only import ReadOnlyAdmin
from games import present
from games.models import LogPack, LogRow, Match, NoteBatch
from games.storage import logs

MatchStatusFilter = named_filter("match_status", lambda: {word: Q(match__status=word) for word in Match.Status.values})


def _spectator_entries(match: Match, after: int, limit: int) -> list[dict[str, Any]]:
    return present.entries_at_seat(match, None, logs.read(match, after, limit))


def log_table(match: Match, after: int, limit: int) -> str:
    rows = [
        [
            entry["seq"],
            entry["seat"],
            entry["action"] or entry["kind"],
            entry["by"],
            [e["type"] for e in entry["events"]],
        ]
        for entry in _spectator_entries(match, after, limit)
    ]
    return display.table(["Seq", "Seat", "Action", "By", "Events"], rows)


@admin.register(LogRow)
class LogRows(ReadOnlyAdmin):
    columns = ("id", "match", "seq", "kind", "seat", "move", "by", "at")
    details = ("public_events",)
    deferred_fields = ("events",)
    search_fields = ("match",)
    search_help_text = "A match's id"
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
class LogPacks(ReadOnlyAdmin):
    columns = ("id", "match", "first_seq", "last_seq")
    deferred_fields = ("data",)
    search_fields = ("match",)
    search_help_text = "A match's id"
    list_filter = (MatchStatusFilter,)

    def panels(self, row: LogPack) -> dict[str, str]:
        return {"Entries": log_table(row.match, row.first_seq - 1, row.last_seq - row.first_seq + 1)}


@admin.register(NoteBatch)
class NoteBatches(ReadOnlyAdmin):
    """Says that notes exist. Their text is for the bot's owner alone."""

    columns = ("id", "match", "seat")
    deferred_fields = ("notes",)
    search_fields = ("match",)
    search_help_text = "A match's id"
    list_filter = (MatchStatusFilter,)
