"""What the forms of a tournament and of a schedule share: the terms, the first entrants, and the forecast."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from django import forms
from rest_framework.exceptions import ValidationError

from cardhall.bots.house import house_names
from cardhall.rules import GAMES
from cardhall.rules.options import Option
from cardhall.sandbox.limits import FUEL_ALLOWANCE
from common import limits
from common.api.problems import as_problem
from common.errors import Problem, for_page
from common.pages.forms import Form
from games.models.clock import TOURNAMENT_CLOCK
from games.pages.options import LENGTH, value_label
from players.models import Player
from tournaments import forecast
from tournaments.api.requests import TermsInput
from tournaments.forecast import USEFUL_MARGIN, USEFUL_SERIES
from tournaments.models import Competition, Terms, Tournament
from tournaments.terms import UNRATED_BY_CHOICE, WITH_MARGIN, check_size, validate

Format = Terms.Format
OPTIONS = {option.name: option for game in GAMES.values() for option in game.known_options}
SPRT = ("elo0", "elo1", "alpha", "beta")
_MILLION = 1_000_000
_EXPECTED = 30
_FIRST_ENTRANTS = ("first", "second", "entrants")
_NOT_A_DUEL = ("format", [each for each in Format if each != Format.DUEL])
ONLY_WHEN: dict[str, tuple[str, Collection[str]]] = {
    "table_size": ("format", [Format.ROUND_ROBIN, Format.SWISS, Format.GAUNTLET]),
    "opponents": ("format", [Format.GAUNTLET]),
    "hosted_only": ("format", [each for each in Format if each != Format.GAUNTLET]),
    "rounds": ("format", [Format.SWISS]),
    "unrated": ("format", [Format.ROUND_ROBIN, Format.SWISS, Format.KNOCKOUT]),
    **dict.fromkeys(("entrants", "expected", "max_entrants"), _NOT_A_DUEL),
    **dict.fromkeys(("first", "second", *SPRT), ("format", [Format.DUEL])),
    **{
        name: ("game", [slug for slug, game in GAMES.items() if name in (each.name for each in game.known_options)])
        for name in OPTIONS
    },
}
"""Fields that apply only while another field has one of some values."""

_SECTIONS = {
    "": ["name", "description", "tournament_name", "organisers"],
    "Play": ["game", "format", "matches_per_pairing", "rounds", "table_size", "opponents", "expected", "seed"],
    "Entrants": [
        *(*_FIRST_ENTRANTS, "private", "hosted_only", "entry_code"),
        *("max_entries_per_owner", "max_entrants", "qualify", "top"),
    ],
    "When": [*Tournament.TIMES, "repeat", "weekday", "at", "cron", "timezone", "duration_minutes"],
}
_FOLDED_SECTIONS = {
    "Game options and house rules": list(OPTIONS),
    "Clock, fuel and rating": ["move_seconds", "bank_seconds", "fuel", *SPRT, "unrated"],
}


def count_field(label: str, help_text: str = "", initial: int | None = None) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, help_text=help_text, initial=initial)


def options_in_words(competition: Competition) -> list[tuple[str, str]]:
    """The game's options that are not the standard ones. The target score has a line of its own."""
    if not competition.game_installed:
        return []
    unusual = competition.unusual_options()
    return [
        (option.label, value_label(option, value))
        for option in competition.rules.known_options
        if option.name != LENGTH and (value := unusual.get(option.name)) is not None
    ]


def _option_field(option: Option) -> forms.Field:
    if type(option.default) is int:
        return count_field(option.label, f"{option.help} Standard if empty.")
    choices = [(str(value), value_label(option, value)) for value in option.few_values()]
    return forms.ChoiceField(
        label=option.label, choices=[("", "Standard"), *choices], required=False, help_text=option.help
    )


class TermsForm(Form):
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
        help_text="Their names, with commas between. They can do all that you can, except change this list.",
    )
    entry_code = forms.CharField(required=False, help_text="Others need it to enter. A private one always has a code.")
    max_entries_per_owner = count_field("Bots for each owner", "No limit if empty.")
    max_entrants = count_field("Most entrants", f"{limits.ENTRANTS} if empty.")

    first = forms.ChoiceField(label="Bot on trial", required=False, help_text="The new one. Is it stronger?")
    second = forms.ChoiceField(label="Against", required=False, help_text="The old one.")
    entrants = forms.MultipleChoiceField(
        label="Enter now", required=False, widget=forms.CheckboxSelectMultiple, help_text="Others enter their own bots."
    )
    unrated = forms.BooleanField(required=False, help_text="Otherwise it is rated if its terms allow.")
    expected = forms.IntegerField(
        label="Entrants expected",
        required=False,
        min_value=1,
        max_value=limits.ENTRANTS,
        initial=_EXPECTED,
        help_text="Only for the estimate below.",
    )

    only_when = ONLY_WHEN

    def __init__(self, *args: Any, organiser: Player, editing: Competition | None = None, **kwargs: Any) -> None:
        super().__init__(*args, saved=self.saved_values(editing) if editing else None, **kwargs)
        self.organiser, self.editing = organiser, editing
        own = organiser.bots.filter(is_active=True).order_by("handle")
        hosted = (bot.name for bot in own if bot.hosted)
        opponents = dict.fromkeys([*house_names(), *hosted, *(editing.opponents if editing else ())])
        self.set_choices("opponents", [(name, re.sub("^house:(.*)", r"\1 (house)", name)) for name in opponents])
        for name, (other, values) in self.only_when.items():
            self.fields[name].widget.attrs |= {"data-when": other, "data-is": " ".join(values)}
        bots = [(name, name) for name in (*(bot.name for bot in own), *house_names())]
        for name in _FIRST_ENTRANTS:
            if editing:
                del self.fields[name]
            else:
                self.set_choices(name, bots if name == "entrants" else [("", "Leave open"), *bots])

    @classmethod
    def saved_values(cls, competition: Any) -> dict[str, Any]:
        """The values that show stored terms in the form."""
        return {
            **competition.terms(),
            **(competition.sprt or {}),
            **competition.unusual_options(),
            "name": competition.name,
            "timezone": competition.timezone,
            "organisers": ", ".join(person.name for person in competition.organisers.order_by("handle")),
            "matches_per_pairing": None if competition.margin else competition.matches_per_pairing,
            "fuel": competition.fuel and competition.fuel // _MILLION,
            "unrated": competition.unrated_reason == UNRATED_BY_CHOICE,
        }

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
        if self.cleaned_data.get("second") and not self.cleaned_data.get("first"):
            self.add_error("first", "Choose the bot on trial too, or it would be the other one.")

    def by_section(self) -> Iterator[tuple[str, bool, list[forms.BoundField]]]:
        """Each title, whether it is folded, and those of its fields that this form has. An error unfolds it."""
        for title, names in (_SECTIONS | _FOLDED_SECTIONS).items():
            fields = [self[name] for name in names if name in self.fields]
            yield title, title in _FOLDED_SECTIONS and not any(field.errors for field in fields), fields

    def field_of(self, path: str) -> str | None:
        """A path may have many parts, as `tournament.clock.move_seconds` has."""
        parts = path.split(".")
        if "entrants" in parts and "second" in self.cleaned_data:
            return "second"
        # An error must not go to a field that is out of sight.
        shown = self.fields.keys() - self.out_of_sight()
        return next((part for part in reversed(parts) if part in shown), None)

    def terms(self) -> dict[str, Any]:
        """Every term as the API takes it."""
        given = self.cleaned_data
        matches = given.get("matches_per_pairing")
        by_margin = matches is None and given["format"] in WITH_MARGIN
        same = TermsInput().fields.keys() - {"name"}
        terms = {name: given.get(name) for name in same} | {
            "matches_per_pairing": USEFUL_SERIES if matches is None and given["format"] == Format.KNOCKOUT else matches,
            "margin": (given.get("margin") or USEFUL_MARGIN) if by_margin else None,
            "fuel": given.get("fuel") and given["fuel"] * _MILLION,
            "hosted_only": bool(given.get("hosted_only")),
            "table_size": 2 if given.get("table_size") is None else given["table_size"],
            "organisers": (given.get("organisers") or "").replace(",", " ").split(),
            "rated": False if given.get("unrated") else None,
            "clock": filled(given, "move_seconds", "bank_seconds"),
            "options": filled(given, *OPTIONS),
            "sprt": filled(given, *SPRT) or None,
        }
        if not self.editing:
            terms["entrants"] = given.get("entrants", list(filled(given, "first", "second").values()))
        return terms


TermsForm.declared_fields.update({name: _option_field(option) for name, option in OPTIONS.items()})


class ForecastForm(TermsForm):
    """Reads the terms from either form, however much else is still to be filled in."""

    def words(self) -> str:
        self.is_valid()
        if "game" not in self.cleaned_data or "format" not in self.cleaned_data:
            return ""
        expected = self.cleaned_data.get("expected") or _EXPECTED
        try:
            body = {name: value for name, value in self.terms().items() if name not in ("organisers", "entrants")}
            planned = validate(**TermsInput.read(body))
            check_size(planned, 2 if planned.format == Format.DUEL else expected)
        except (Problem, ValidationError) as error:
            return for_page(as_problem(error) or "")
        return forecast.of(planned, expected).words


def filled(given: Mapping[str, Any], *names: str) -> dict[str, Any]:
    return {name: given[name] for name in names if given.get(name) not in (None, "")}
