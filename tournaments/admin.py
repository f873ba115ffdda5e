from typing import Any, ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Q

from common import limits
from common.admin import display
from common.admin.forms import Form
from common.admin.lists import GameFilter, named_filter
from common.admin.operations import Operation, OperationResult
from common.admin.read_only import ReadOnlyAdmin
from common.pages.forms import Line
from games.models import Match
from players.pages.idempotency import create_once
from tournaments.models import Competition, Entry, Opponent, Pairing, Schedule, StandingEntry, Terms, Tournament
from tournaments.services import entries, schedules, texts, tournaments

TERMS = [field.name for field in Terms._meta.fields if field.name not in ("game", "format")]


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


class TextForm(Form):
    name = Line(max_length=limits.TITLE_LENGTH)
    description = forms.CharField(max_length=limits.DESCRIPTION_LENGTH, required=False, widget=forms.Textarea)


class EditText(Operation[Competition]):
    slug, title, icon = "text", "Change name or description", "edit_note"
    explanation = "This works in any state, and changes no result. All of a schedule's runs get its new text too."

    def form(self, data: Any) -> Form:
        return TextForm(data, saved={"name": self.row.name, "description": self.row.description})

    def perform(self, given: dict[str, Any]) -> OperationResult:
        texts.change(self.operator, self.row, **given)
        return OperationResult("Changed the text.")


class CompetitionAdmin(ReadOnlyAdmin):
    """What the lists of tournaments and schedules share."""

    ordering = ("-created_at", "-id")
    search_fields: ClassVar[tuple[str, ...]] = ("id", "name", "description", "creator")
    search_help_text = "Part of a name or a description, an id, or a creator's name"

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
    operations = (Start, EditText, Cancel)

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


@admin.register(Opponent)
class Opponents(ReadOnlyAdmin):
    columns = ("id", "tournament", "player")
    details = ("hosted_version",)
    search_fields = ("player", "tournament")
    search_help_text = "A bot or a gauntlet"
    list_filter = (named_filter("kind", lambda: {"house": Q(hosted_version=None), "hosted": ~Q(hosted_version=None)}),)


class CreateSchedule(Operation[Schedule]):
    slug, title, icon = "add", "Create a schedule", "add"
    site_route = "new-schedule"


class EditSchedule(Operation[Schedule]):
    slug, title, icon = "edit", "Edit", "edit"
    site_route = "schedule-edit"


class RunNow(Operation[Schedule]):
    slug, title, icon = "run", "Run now", "play_arrow"
    explanation = (
        "An extra tournament starts at once, among the standing entries. The schedule's times stay as they are."
    )

    def perform(self, given: dict[str, Any]) -> OperationResult:
        made = create_once(self.request, self.operator, lambda: schedules.run_now(self.operator, self.row.pk).pk)
        return OperationResult(f"Started tournament {made}.", Tournament.objects.get(pk=made))


class Pause(Operation[Schedule]):
    slug, title, icon = "pause", "Pause", "pause"
    explanation = "No more tournaments start until it is resumed. One that is running goes on."

    def applies(self) -> bool:
        return not self.row.paused

    def perform(self, given: dict[str, Any]) -> OperationResult:
        schedules.pause(self.operator, self.row.pk)
        return OperationResult("Paused the schedule.")


class Resume(Operation[Schedule]):
    slug, title, icon = "resume", "Resume", "resume"
    explanation = "It goes on from its next time. The runs that it missed are not made up."

    def applies(self) -> bool:
        return self.row.paused

    def perform(self, given: dict[str, Any]) -> OperationResult:
        schedules.resume(self.operator, self.row.pk)
        return OperationResult("Resumed the schedule.")


class Delete(Operation[Schedule]):
    slug, title, icon = "remove", "Delete", "delete"
    explanation = (
        "The schedule, its standing entries and its season table are deleted, and this can't be undone. Its "
        "tournaments stay, and one that is running goes on."
    )
    dangerous = True

    def perform(self, given: dict[str, Any]) -> OperationResult:
        schedules.delete(self.operator, self.row.pk)
        return OperationResult("Deleted the schedule.")


class Withdraw(Operation[StandingEntry]):
    slug, title, icon = "withdraw", "Withdraw", "person_remove"
    explanation = "The bot is left out of the schedule's runs from the next one on. Its results stay."
    dangerous = True

    def perform(self, given: dict[str, Any]) -> OperationResult:
        entries.withdraw(self.operator, Schedule, self.row.schedule_id, self.row.player.name)
        return OperationResult(f"Withdrew {self.row.player}.", self.row.schedule)


@admin.register(Schedule)
class Schedules(CompetitionAdmin):
    columns = ("name", "game", "format", "state", "when", "next_at")
    details = (
        *("note", "id", "creator", "official", "created_at"),
        *("cron", "duration_minutes", "tournament_name", *TERMS),
    )
    search_fields = (*CompetitionAdmin.search_fields, "tournament_name")
    sortable_by = ("name", "next_at")
    list_filter = (named_filter("state", lambda: {"active": ~Q(next_at=None), "paused": Q(next_at=None)}), GameFilter)
    add_operation = CreateSchedule
    operations = (EditSchedule, EditText, RunNow, Pause, Resume, Delete)

    def state(self, schedule: Schedule) -> str:
        return display.badge("paused" if schedule.paused else "active")

    def when(self, schedule: Schedule) -> str:
        return f"{schedule.when} ({schedule.timezone})"

    def related(self, row: Schedule) -> dict[str, str]:
        return {
            "Standing entries": display.list_url(StandingEntry, schedule=row.pk),
            "Tournaments": display.list_url(Tournament, schedule=row.pk),
        }


@admin.register(StandingEntry)
class StandingEntries(ReadOnlyAdmin):
    columns = ("player", "schedule", "created_at")
    search_fields = ("player", "schedule")
    search_help_text = "A bot or a schedule"
    list_filter = ("created_at",)
    operations = (Withdraw,)
