from typing import Any

from django.contrib import admin
from django.db.models import Q

from common.admin import display
from common.admin.lists import GameFilter, named_filter
from common.admin.operations import Operation, OperationResult
from common.admin.read_only import ReadOnlyAdmin
from players.pages.idempotency import create_once
from tournaments import forecast, slots
from tournaments.models import Schedule, StandingEntry, Tournament
from tournaments.services import entries, schedules

from .tournaments import TERMS, CompetitionAdmin, EditText

_LAST_RUNS = 10


class Create(Operation[Schedule]):
    slug, title, icon = "add", "Create a schedule", "add"
    site_route = "new-schedule"


class Edit(Operation[Schedule]):
    slug, title, icon = "edit", "Edit", "edit"
    site_route = "schedule-edit"


class RunNow(Operation[Schedule]):
    slug, title, icon = "run", "Run now", "play_arrow"
    explanation = (
        "An extra tournament starts at once, among the standing entries. The schedule's times stay as they are."
    )

    def perform(self, given: dict[str, Any]) -> OperationResult:
        made = create_once(self.request, self.operator, lambda: schedules.run_now(self.operator, self.row.pk).pk)
        return OperationResult(f"Started tournament {made}.")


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
        entries.withdraw_from_schedule(self.operator, self.row.schedule_id, self.row.player.name)
        return OperationResult(f"Withdrew {self.row.player}.", self.row.schedule)


@admin.register(Schedule)
class Schedules(CompetitionAdmin):
    columns = ("name", "game", "format", "state", "when", "next_at")
    details = (
        "note",
        "outlook",
        "id",
        "creator",
        "official",
        "created_at",
        "cron",
        "duration_minutes",
        "tournament_name",
        *TERMS,
    )
    search_fields = (*CompetitionAdmin.search_fields, "tournament_name")
    sortable_by = ("name", "next_at")
    list_filter = (named_filter("state", lambda: {"active": ~Q(next_at=None), "paused": Q(next_at=None)}), GameFilter)
    add_operation = Create
    operations = (Edit, EditText, RunNow, Pause, Resume, Delete)

    def state(self, schedule: Schedule) -> str:
        return display.badge("paused" if schedule.paused else "active")

    def when(self, schedule: Schedule) -> str:
        return f"{slots.describe(schedule.cron)} ({schedule.timezone})"

    @admin.display(description="Forecast")
    def outlook(self, schedule: Schedule) -> str:
        return forecast.of(schedule, schedule.entries.count()).words if schedule.game_installed else display.EMPTY

    def related(self, row: Schedule) -> dict[str, str]:
        return {
            "Standing entries": display.list_url(StandingEntry, schedule=row.pk),
            "Tournaments": display.list_url(Tournament, schedule=row.pk),
        }

    def panels(self, row: Schedule) -> dict[str, str]:
        runs = [
            [
                display.link(Tournament, run.pk, run),
                display.badge(run.status),
                run.entrant_count,
                run.done,
                run.started_at,
            ]
            for run in row.tournaments.defer(*Tournament.BULKY).order_by("-created_at")[:_LAST_RUNS]
        ]
        return {"Latest runs": display.table(["Tournament", "Status", "Entrants", "Matches settled", "Started"], runs)}


@admin.register(StandingEntry)
class StandingEntries(ReadOnlyAdmin):
    columns = ("player", "schedule", "created_at")
    search_fields = ("player", "schedule")
    search_help_text = "A bot or a schedule"
    list_filter = ("created_at",)
    operations = (Withdraw,)
