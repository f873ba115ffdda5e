from typing import Any

from django import forms

from common.admin.forms import Form
from players.models import Player
from tournaments.forms import repeat, terms
from tournaments.models import Schedule


class ScheduleForm(repeat.RepeatFields, terms.TermsFields, Form):
    rated = forms.BooleanField(required=False, initial=True, help_text="Needs the game's standard options.")
    entrants = forms.MultipleChoiceField(
        label="Standing entries",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="House bots and your own. Other owners enter theirs on the site.",
    )

    field_order = [
        *("name", "description", *repeat.RepeatFields.declared_fields),
        *("game", "format", "matches_per_pairing", "opponents", "table_size", "rounds", *terms.SPRT),
        *("move_seconds", "bank_seconds", "fuel", "rated", "entrants"),
    ]
    sections = {"repeat": "When", "game": "Play", "entrants": "Entrants", next(iter(terms.OPTIONS)): "Options"}
    only_when = repeat.ONLY_WHEN | terms.ONLY_WHEN | {"rated": terms.MAY_BE_RATED}

    def __init__(self, data: Any, operator: Player, schedule: Schedule | None = None) -> None:
        names, saved = terms.enterable(operator), None
        if schedule:
            entered = schedule.entries.filter(player__name__in=names).values_list("player__name", flat=True)
            saved = repeat.saved_schedule(schedule) | {"entrants": list(entered)}
        super().__init__(data, organiser=operator, editing=schedule, saved=saved)
        self.set_choices("entrants", [(name, name) for name in names])


def read(given: dict[str, Any]) -> dict[str, Any]:
    """The arguments of `schedules.create`, from the form's cleaned data."""
    return repeat.read_schedule(given, rated=given.get("rated"), entrants=given["entrants"])
