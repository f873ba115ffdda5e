"""A schedule's times as form fields, with a cron line only for those who want one."""

import calendar
import re
from collections.abc import Collection, Mapping
from datetime import time
from typing import Any

from django import forms

from tournaments.api.requests import NewSchedule
from tournaments.models import Schedule

from .terms import as_api_terms, count_field, filled, read_as, saved_terms

_WEEKDAYS = [(str((day + 1) % 7), name) for day, name in enumerate(calendar.day_name)]  # cron's Sunday is 0
ONLY_WHEN: dict[str, tuple[str, Collection[str]]] = {
    "weekday": ("repeat", ["weekly"]),
    "at": ("repeat", ["daily", "weekly"]),
    "cron": ("repeat", ["cron"]),
}


class RepeatFields(forms.Form):
    tournament_name = forms.CharField(label="Name of each run", required=False, help_text="The schedule's, if empty.")
    repeat = forms.ChoiceField(
        choices=[("daily", "Every day"), ("weekly", "Every week"), ("hourly", "Every hour"), ("cron", "By a cron line")]
    )
    weekday = forms.ChoiceField(label="On", choices=_WEEKDAYS)
    at = forms.TimeField(initial=time(18), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    cron = forms.CharField(label="Cron line", help_text="Minute, hour, day, month and weekday: 0 */6 * * mon-fri.")
    timezone = forms.CharField(label="Time zone", initial="UTC", help_text="Such as Europe/Paris.")
    duration_minutes = count_field("Time limit in minutes", "No match is dealt after it. None if empty.")


def read_schedule(given: Mapping[str, Any], **more_terms: Any) -> dict[str, Any]:
    """The arguments of `schedules.create`, from a form's cleaned data. Raises Invalid."""
    tournament = as_api_terms(given) | more_terms
    if given["tournament_name"]:
        tournament["name"] = given["tournament_name"]
    times = {"cron": _cron(given), "duration_minutes": given["duration_minutes"]}
    return read_as(NewSchedule, filled(given, "name", "timezone") | times | {"tournament": tournament})


def saved_schedule(schedule: Schedule) -> dict[str, Any]:
    """The values that show a stored schedule in the form."""
    return {
        **saved_terms(schedule),
        **{name: getattr(schedule, name) for name in ("name", "cron", "timezone", "duration_minutes")},
        **_repeat(schedule.cron),
        "tournament_name": "" if schedule.tournament_name == schedule.name else schedule.tournament_name,
    }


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
