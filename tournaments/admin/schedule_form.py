"""A schedule as plain fields. What they may hold is for the API's inputs and the services to say."""

import calendar
import re
from datetime import time
from typing import Any

from django import forms
from rest_framework.exceptions import ValidationError

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from cardhall.rules.options import Option
from common.admin.forms import Form
from common.api.problems import as_problem
from games.models.clock import TOURNAMENT_CLOCK
from players.models import Player
from tournaments.api.requests import NewSchedule
from tournaments.models import Schedule

Format = Schedule.Format
_OPTIONS = {option.name: option for game in GAMES.values() for option in game.known_options}
_SPRT = ("elo0", "elo1", "alpha", "beta")
_AS_THEY_ARE = ("game", "format", "table_size", "matches_per_pairing", "rounds", "rated", "max_entrants", "entry_code")
_WEEKDAYS = [(str((day + 1) % 7), name) for day, name in enumerate(calendar.day_name)]  # cron's Sunday is 0


def _count(label: str, help_text: str = "", initial: int | None = None) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, help_text=help_text, initial=initial)


def _option_field(option: Option) -> forms.Field:
    label = option.name.replace("_", " ").capitalize()
    if type(option.default) is int:
        return _count(label, f"{option.help} {option.default:,} if empty.")
    choices = [(word, word.capitalize()) for word in option.choices] or [("True", "Yes"), ("False", "No")]
    return forms.ChoiceField(label=label, choices=[("", "Standard"), *choices], required=False, help_text=option.help)


def _games_with(option: str) -> list[str]:
    return [slug for slug, game in GAMES.items() if any(known.name == option for known in game.known_options)]


class ScheduleForm(Form):
    name = forms.CharField()
    tournament_name = forms.CharField(
        required=False, help_text="What each run is called. The schedule's name if empty."
    )

    repeat = forms.ChoiceField(
        choices=[("daily", "Every day"), ("weekly", "Every week"), ("hourly", "Every hour"), ("cron", "By a cron line")]
    )
    weekday = forms.ChoiceField(label="On", choices=_WEEKDAYS)
    at = forms.TimeField(initial=time(18), widget=forms.TimeInput({"type": "time"}, "%H:%M"))
    cron = forms.CharField(
        label="Cron line", help_text="Minute, hour, day, month and weekday, as in 0 */6 * * mon-fri."
    )
    timezone = forms.CharField(label="Time zone", initial="UTC", help_text="Such as Europe/Paris.")
    duration_minutes = _count("Time limit in minutes", "No match is dealt after it. None if empty.")

    game = forms.ChoiceField(choices=[(slug, game.title) for slug, game in GAMES.items()])
    format = forms.ChoiceField(choices=Format.choices)
    matches_per_pairing = _count(
        "Matches per pairing", "If empty: 2, a knockout's best of 3, or a duel's cap of 5,000."
    )
    table_size = _count("Table size", initial=2)
    rounds = _count("Rounds", "Chosen to suit the field if empty.")
    elo0 = forms.FloatField(required=False, help_text="The first bot's lead in Elo if it is no better. 0 if empty.")
    elo1 = forms.FloatField(required=False, help_text="Its lead if it is better. 20 if empty.")
    alpha = forms.FloatField(required=False, help_text="The chance of a false “better”. 0.05 if empty.")
    beta = forms.FloatField(required=False, help_text="The chance of a false “no better”. 0.05 if empty.")
    move_seconds = forms.FloatField(label="Seconds a move", initial=TOURNAMENT_CLOCK.move_seconds)
    bank_seconds = forms.FloatField(label="Seconds in the bank", initial=TOURNAMENT_CLOCK.bank_seconds)
    rated = forms.BooleanField(required=False, initial=True, help_text="Needs the game's standard options.")

    entrants = forms.MultipleChoiceField(
        label="Standing entries",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="House bots and your own. Other owners enter theirs on the site.",
    )
    max_entrants = _count("Most entrants", "No limit of its own if empty.")
    entry_code = forms.CharField(required=False, help_text="If set, owners need it to enter a bot.")

    sections = {
        "repeat": "When",
        "game": "Play",
        "entrants": "Entrants",
        next(iter(_OPTIONS)): "Options",
    }
    only_when = {
        "weekday": ("repeat", ["weekly"]),
        "at": ("repeat", ["daily", "weekly"]),
        "cron": ("repeat", ["cron"]),
        "table_size": ("format", [Format.ROUND_ROBIN, Format.SWISS]),
        "rounds": ("format", [Format.SWISS]),
        **dict.fromkeys(_SPRT, ("format", [Format.DUEL])),
        **dict.fromkeys(("rated", "max_entrants"), ("format", [Format.ROUND_ROBIN, Format.SWISS, Format.KNOCKOUT])),
        **{name: ("game", _games_with(name)) for name in _OPTIONS},
    }

    def __init__(self, data: Any, operator: Player, schedule: Schedule | None = None) -> None:
        super().__init__(data, initial=_initial(schedule) if schedule else None)
        entrants: Any = self.fields["entrants"]
        entrants.choices = [(name, name) for name in enterable(operator)]


ScheduleForm.base_fields.update({name: _option_field(option) for name, option in _OPTIONS.items()})


def enterable(operator: Player) -> list[str]:
    """Staff answer for the house and their own bots, and for no one else's."""
    own = operator.bots.filter(is_active=True).order_by("handle").values_list("name", flat=True)
    return [*own, *dict.fromkeys(name for game in GAMES for name in house_bots(game))]


def read(given: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `schedules.create`, from the form's cleaned data."""

    def some(*names: str) -> dict[str, Any]:
        return {name: given[name] for name in names if given.get(name) not in (None, "")}

    tournament = some(*_AS_THEY_ARE, "entrants") | {
        "clock": some("move_seconds", "bank_seconds"),
        "options": some(*_OPTIONS),
        "sprt": some(*_SPRT) or None,
    }
    if given["tournament_name"]:
        tournament["name"] = given["tournament_name"]
    times = {"cron": _cron(given), "duration_minutes": given["duration_minutes"]}
    try:
        return NewSchedule.read(some("name", "timezone") | times | {"tournament": tournament})
    except ValidationError as error:
        raise as_problem(error) or error from None


def _cron(given: dict[str, Any]) -> str:
    if at := given.get("at"):
        return f"{at.minute} {at.hour} * * {given.get('weekday', '*')}"
    return str(given.get("cron", "@hourly"))


def _initial(schedule: Schedule) -> dict[str, Any]:
    rules = schedule.rules
    standard = rules.check_setup(rules.min_seats, rules.rated_options)
    return {
        **schedule.terms(),
        **(schedule.sprt or {}),
        **{name: value for name, value in schedule.options.items() if value != standard.get(name)},
        **{name: getattr(schedule, name) for name in ("name", "cron", "timezone", "duration_minutes")},
        **_repeat(schedule.cron),
        "tournament_name": "" if schedule.tournament_name == schedule.name else schedule.tournament_name,
        "entrants": list(schedule.entries.values_list("player__name", flat=True)),
    }


def _repeat(cron: str) -> dict[str, Any]:
    if simple := re.fullmatch(r"(\d+) (\d+) \* \* ([0-6*])", cron):
        minute, hour, weekday = simple.groups()
        return {
            "repeat": "daily" if weekday == "*" else "weekly",
            "at": time(int(hour), int(minute)),
            "weekday": weekday,
        }
    return {"repeat": "hourly" if cron == "0 * * * *" else "cron"}
