from typing import ClassVar

from django import forms
from django.contrib import admin
from django.db.models import Q

from common import limits
from common.admin import display
from common.admin.forms import Form
from common.admin.lists import GameFilter, named_filter
from common.admin.operations import Operation, Outcome, StaffRequest
from common.admin.read_only import ReadOnlyAdmin
from common.pages.forms import Line
from players.pages.idempotency import create_once
from tournaments.models import Competition, Entry, Opponent, Pairing, Schedule, StandingEntry, Terms, Tournament
from tournaments.services import entries, schedules, texts, tournaments

TERMS = [field.name for field in Terms._meta.fields if field.name not in ("game", "format")]


@Operation("start", "Start", "play_arrow", applies=lambda _, tournament: tournament.open)
def start(request: StaffRequest, tournament: Tournament) -> Outcome:
    """Entries close, the entrants are seeded, and the first matches are dealt."""
    tournaments.start(request.user, tournament.pk)
    return "Started the tournament."


@Operation("cancel", "Cancel tournament", "cancel", applies=lambda _, tournament: not tournament.over, dangerous=True)
def cancel(request: StaffRequest, tournament: Tournament) -> Outcome:
    """No more matches are dealt, and this can't be undone. Those already dealt finish and count."""
    tournaments.cancel(request.user, tournament.pk)
    return "Cancelled the tournament."


class TextForm(Form):
    edits_row = True
    name = Line(max_length=limits.TITLE_LENGTH)
    description = forms.CharField(max_length=limits.DESCRIPTION_LENGTH, required=False, widget=forms.Textarea)


@Operation("text", "Change name or description", "edit_note", form=TextForm)
def edit_text(request: StaffRequest, competition: Competition, name: str, description: str) -> Outcome:
    """This works in any state, and changes no result. All of a schedule's runs get its new text too."""
    texts.change(request.user, competition, name, description)
    return "Changed the text."


class CompetitionAdmin(ReadOnlyAdmin):
    """What the lists of tournaments and schedules share."""

    ordering = ("-created_at", "-id")
    search_fields: ClassVar[tuple[str, ...]] = ("id", "name", "description", "creator")
    search_help_text = "Part of a name or a description, an id, or a creator's name"

    def named(self, term: str) -> Q:
        return Q(pk=term.lower()) | Q(name__iexact=term)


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
    site_path = "/tournaments/{row.pk}"
    related_lists = dict.fromkeys(["tournaments.Entry", "tournaments.Pairing", "games.Match"], "tournament")
    operations = (start, edit_text, cancel)

    def progress(self, tournament: Tournament) -> str:
        return f"{tournament.done:,} of {tournament.total:,}" if tournament.started_at else display.EMPTY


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


create_schedule = Operation("add", "Create a schedule", "add", site_route="new-schedule")
edit_schedule = Operation("edit", "Edit", "edit", site_route="schedule-edit")


@Operation("run", "Run now", "play_arrow")
def run_now(request: StaffRequest, schedule: Schedule) -> Outcome:
    """An extra tournament starts at once, among the standing entries. The schedule's times stay as they are."""
    made = create_once(request, request.user, lambda: schedules.run_now(request.user, schedule.pk).pk)
    return f"Started tournament {made}.", Tournament.objects.get(pk=made)


@Operation("pause", "Pause", "pause", applies=lambda _, schedule: not schedule.paused)
def pause(request: StaffRequest, schedule: Schedule) -> Outcome:
    """No more tournaments start until it is resumed. One that is running goes on."""
    schedules.pause(request.user, schedule.pk)
    return "Paused the schedule."


@Operation("resume", "Resume", "resume", applies=lambda _, schedule: schedule.paused)
def resume(request: StaffRequest, schedule: Schedule) -> Outcome:
    """It goes on from its next time. The runs that it missed are not made up."""
    schedules.resume(request.user, schedule.pk)
    return "Resumed the schedule."


@Operation("remove", "Delete", "delete", dangerous=True)
def delete(request: StaffRequest, schedule: Schedule) -> Outcome:
    """The schedule, its standing entries and its season table are deleted, and this can't be undone. Its tournaments
    stay, and one that is running goes on.
    """
    schedules.delete(request.user, schedule.pk)
    return "Deleted the schedule."


@Operation("withdraw", "Withdraw", "person_remove", dangerous=True)
def withdraw(request: StaffRequest, entry: StandingEntry) -> Outcome:
    """The bot is left out of the schedule's runs from the next one on. Its results stay."""
    entries.withdraw(request.user, Schedule, entry.schedule_id, entry.player.name)
    return f"Withdrew {entry.player}.", entry.schedule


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
    site_path = "/schedules/{row.pk}"
    related_lists = {"tournaments.StandingEntry": "schedule", "tournaments.Tournament": "schedule"}
    add_operation = create_schedule
    operations = (edit_schedule, edit_text, run_now, pause, resume, delete)

    def state(self, schedule: Schedule) -> str:
        return display.badge("paused" if schedule.paused else "active")

    def when(self, schedule: Schedule) -> str:
        return f"{schedule.when} ({schedule.timezone})"


@admin.register(StandingEntry)
class StandingEntries(ReadOnlyAdmin):
    columns = ("player", "schedule", "created_at")
    search_fields = ("player", "schedule")
    search_help_text = "A bot or a schedule"
    list_filter = ("created_at",)
    operations = (withdraw,)
