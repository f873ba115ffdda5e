"""The form of a schedule, with a cron line only for those who want one."""

import calendar
import re
from collections.abc import Mapping
from datetime import time
from typing import Any

from django import forms

from players.models import Player
from tournaments.api.requests import NewSchedule
from tournaments.models import Schedule
from tournaments.services import schedules

from . import terms

_WEEKDAYS = [(str((day + 1) % 7), name) for day, name in enumerate(calendar.day_name)]  # cron's Sunday is 0


class ScheduleForm(terms.TermsForm):
    tournament_name = forms.CharField(label="Name of each run", required=False, help_text="The schedule's, if empty.")
    repeat = forms.ChoiceField(
        choices=[("daily", "Every day"), ("weekly", "Every week"), ("hourly", "Every hour"), ("cron", "By a cron line")]
    )
    weekday = forms.ChoiceField(label="On", choices=_WEEKDAYS)
    at = forms.TimeField(initial=time(18), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    cron = forms.CharField(label="Cron line", help_text="Minute, hour, day, month and weekday: 0 */6 * * mon-fri.")
    timezone = forms.CharField(label="Time zone", initial="UTC", help_text="Such as Europe/Paris.")
    duration_minutes = terms.count_field("Time limit in minutes", "No match is dealt after it. None if empty.")

    only_when = terms.ONLY_WHEN | {
        "weekday": ("repeat", ["weekly"]),
        "at": ("repeat", ["daily", "weekly"]),
        "cron": ("repeat", ["cron"]),
    }

    @classmethod
    def saved_values(cls, schedule: Schedule) -> dict[str, Any]:
        return super().saved_values(schedule) | {
            **_repeat(schedule.cron),
            "cron": schedule.cron,
            "duration_minutes": schedule.duration_minutes,
            "tournament_name": "" if schedule.tournament_name == schedule.name else schedule.tournament_name,
        }

    def save(self, caller: Player) -> Schedule:
        given, tournament = self.cleaned_data, self.terms()
        if given["tournament_name"]:
            tournament["name"] = given["tournament_name"]
        body = {name: given[name] for name in ("name", "timezone", "duration_minutes")}
        read = NewSchedule.read(body | {"cron": _cron(given), "tournament": tournament})
        return schedules.change(caller, self.editing.pk, **read) if self.editing else schedules.create(caller, **read)


def _cron(given: Mapping[str, Any]) -> str:
    if at := given.get("at"):
        return f"{at.minute} {at.hour} * * {given.get('weekday', '*')}"
    return str(given.get("cron", "@hourly"))


def _repeat(cron: str) -> dict[str, Any]:
    if simple := re.fullmatch(r"(\d+) (\d+) \* \* ([0-6*])", cron):
        minute, hour, weekday = simple.groups()
        at = time(int(hour), int(minute))
        return {"repeat": "daily", "at": at} if weekday == "*" else {"repeat": "weekly", "at": at, "weekday": weekday}
    return {"repeat": "hourly" if cron == "0 * * * *" else "cron"}
