"""A tournament's terms as form fields."""

import re
from collections.abc import Collection, Mapping
from typing import Any, ClassVar

from django import forms
from rest_framework.exceptions import ValidationError

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from cardhall.rules.options import Option
from cardhall.sandbox.limits import FUEL_ALLOWANCE
from common import limits
from common.api.inputs import Input
from common.api.problems import as_problem
from games.models.clock import TOURNAMENT_CLOCK
from players.models import Player
from tournaments.forecast import USEFUL_MARGIN, USEFUL_SERIES
from tournaments.models import Terms

Format = Terms.Format
OPTIONS = {option.name: option for game in GAMES.values() for option in game.known_options}
SPRT = ("elo0", "elo1", "alpha", "beta")
_SAME_AS_IN_THE_API = (
    *("game", "format", "table_size", "matches_per_pairing", "rounds", "description", "private", "hosted_only"),
    *("max_entrants", "max_entries_per_owner", "entry_code", "opponents"),
)
_MILLION = 1_000_000
NOT_A_DUEL = ("format", [each for each in Format if each != Format.DUEL])
MAY_BE_RATED = ("format", [Format.ROUND_ROBIN, Format.SWISS, Format.KNOCKOUT])
ONLY_WHEN: dict[str, tuple[str, Collection[str]]] = {
    "table_size": ("format", [Format.ROUND_ROBIN, Format.SWISS, Format.GAUNTLET]),
    "opponents": ("format", [Format.GAUNTLET]),
    "hosted_only": ("format", [each for each in Format if each != Format.GAUNTLET]),
    "rounds": ("format", [Format.SWISS]),
    "max_entrants": NOT_A_DUEL,
    **dict.fromkeys(SPRT, ("format", [Format.DUEL])),
    **{
        name: ("game", [slug for slug, game in GAMES.items() if name in (each.name for each in game.known_options)])
        for name in OPTIONS
    },
}
"""Fields that apply only while another field has one of some values."""


def count_field(label: str, help_text: str = "", initial: int | None = None) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, help_text=help_text, initial=initial)


def option_label(option: Option) -> str:
    return option.label or option.name.replace("_", " ").capitalize()


def option_value(option: Option, value: object) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return option.choice_labels.get(str(value), str(value).capitalize())


def _option_field(option: Option) -> forms.Field:
    if type(option.default) is int:
        return count_field(option_label(option), f"{option.help} Standard if empty.")
    choices = [(str(value), option_value(option, value)) for value in option.few_values()]
    return forms.ChoiceField(
        label=option_label(option), choices=[("", "Standard"), *choices], required=False, help_text=option.help
    )


class TermsFields(forms.Form):
    name = forms.CharField(max_length=limits.TITLE_LENGTH)
    description = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}), help_text="Shown on its page.")

    game = forms.ChoiceField(choices=[(slug, game.title) for slug, game in GAMES.items()])
    format = forms.ChoiceField(choices=Format.choices)
    matches_per_pairing = count_field("Matches per pairing", "If empty, enough for a result that means something.")
    opponents = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Every entrant plays these. With none ticked, they are all the quick house bots but random.",
    )
    fuel = forms.IntegerField(
        label="Fuel a turn, in millions",
        required=False,
        min_value=FUEL_ALLOWANCE // 20 // _MILLION,
        max_value=FUEL_ALLOWANCE // _MILLION,
        help_text=f"How long a hosted bot may think. {FUEL_ALLOWANCE // _MILLION} if empty, which is half a second.",
    )
    margin = forms.FloatField(required=False, widget=forms.HiddenInput)  # so that one set through the API is kept
    table_size = count_field("Seats at a table", initial=2)
    rounds = count_field("Rounds", "If empty, enough to leave one bot unbeaten.")
    elo0 = forms.FloatField(label="Lead if no better", required=False, help_text="In Elo. 0 if empty.")
    elo1 = forms.FloatField(label="Lead if better", required=False, help_text="In Elo. 20 if empty.")
    alpha = forms.FloatField(label="Chance of a false “better”", required=False, help_text="0.05 if empty.")
    beta = forms.FloatField(label="Chance of a false “no better”", required=False, help_text="0.05 if empty.")
    move_seconds = forms.FloatField(label="Seconds a move", required=False, initial=TOURNAMENT_CLOCK.move_seconds)
    bank_seconds = forms.FloatField(label="Seconds in the bank", required=False, initial=TOURNAMENT_CLOCK.bank_seconds)

    private = forms.BooleanField(
        required=False, help_text="Only you and the entrants' owners see it and its matches. It is never rated."
    )
    hosted_only = forms.BooleanField(
        label="Hosted bots only",
        required=False,
        help_text="Bots must be uploaded. You can download the code that plays, and entrants are told so.",
    )
    organisers = forms.CharField(
        label="Other organisers",
        required=False,
        help_text="Their names, with commas between. They can do all that you can, but for changing this list.",
    )
    entry_code = forms.CharField(required=False, help_text="Others need it to enter. A private one always has a code.")
    max_entries_per_owner = count_field("Bots for each owner", "No limit if empty.")
    max_entrants = count_field("Most entrants", f"{limits.ENTRANTS} if empty.")

    only_when: ClassVar[Mapping[str, tuple[str, Collection[str]]]]

    def __init__(self, *args: Any, organiser: Player, editing: Terms | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.organiser = organiser
        hosted = organiser.bots.filter(is_active=True, hosted=True).order_by("handle").values_list("name", flat=True)
        house = (name for game in GAMES for name in house_bots(game))
        opponents = dict.fromkeys([*house, *hosted, *(editing.opponents if editing else ())])
        self.set_choices("opponents", [(name, re.sub("^house:(.*)", r"\1 (house)", name)) for name in opponents])
        for name, (other, values) in self.only_when.items():
            self.fields[name].widget.attrs |= {"data-when": other, "data-is": " ".join(values)}

    def set_choices(self, name: str, choices: list[tuple[str, str]]) -> None:
        field: Any = self.fields[name]
        field.choices = choices

    def out_of_sight(self) -> list[str]:
        """The fields that don't apply. Whatever they hold is ignored."""
        return [name for name, (other, values) in self.only_when.items() if self.data.get(other) not in values]

    def add_error(self, field: str | None, error: Any) -> None:
        if field not in self.out_of_sight():
            super().add_error(field, error)

    def clean(self) -> None:
        for name in self.out_of_sight():
            self.cleaned_data.pop(name, None)


TermsFields.declared_fields.update({name: _option_field(option) for name, option in OPTIONS.items()})


def enterable(person: Player) -> list[str]:
    """The bots that an organiser may enter: their own, and the house's."""
    own = person.bots.filter(is_active=True).order_by("handle").values_list("name", flat=True)
    return [*own, *dict.fromkeys(name for game in GAMES for name in house_bots(game))]


def filled(given: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: given[name] for name in names if given.get(name) not in (None, "")}


def as_api_terms(given: Mapping[str, Any]) -> dict[str, Any]:
    """Every term as the API takes it, from a form's cleaned data."""
    matches = given.get("matches_per_pairing")
    by_margin = matches is None and given["format"] in (Format.ROUND_ROBIN, Format.SWISS)
    return {name: given.get(name) for name in _SAME_AS_IN_THE_API} | {
        "matches_per_pairing": USEFUL_SERIES if matches is None and given["format"] == Format.KNOCKOUT else matches,
        "margin": (given.get("margin") or USEFUL_MARGIN) if by_margin else None,
        "fuel": given.get("fuel") and given["fuel"] * _MILLION,
        "hosted_only": bool(given.get("hosted_only")),
        "table_size": 2 if given.get("table_size") is None else given["table_size"],
        "organisers": (given.get("organisers") or "").replace(",", " ").split(),
        "clock": filled(given, "move_seconds", "bank_seconds"),
        "options": filled(given, *OPTIONS),
        "sprt": filled(given, *SPRT) or None,
    }


def read_as(shape: type[Input], body: dict[str, Any]) -> dict[str, Any]:
    """Validates a form's values as the API would. Raises Invalid."""
    try:
        return shape.read(body)
    except ValidationError as error:
        raise as_problem(error) or error from None


def saved_terms(terms: Terms) -> dict[str, Any]:
    """The values that show stored terms in the form."""
    organisers = ", ".join(person.name for person in terms.organisers.order_by("handle"))
    shown = {
        "organisers": organisers,
        "matches_per_pairing": None if terms.margin else terms.matches_per_pairing,
        "fuel": terms.fuel and terms.fuel // _MILLION,
    }
    return {**terms.terms(), **(terms.sprt or {}), **terms.unusual_options(), **shown}
