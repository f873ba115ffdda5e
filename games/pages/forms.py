from typing import Any

from django import forms
from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from cardhall.bots.house import house_names
from cardhall.rules import BadSetup, Game, get_game
from common.pages.forms import Form, Line
from games.models import Clock, Match
from players import selectors as players

from .catalogue import CATALOGUE
from .options import FORM_OPTIONS, LENGTH

# Only a person who has walked away should run out of time against house bots. Other people are kept waiting less.
ALONE_CLOCK, COMPANY_CLOCK = Clock(180, 600), Clock(60, 300)
# Seconds before a house move: in a game of turns, and in a race.
_DELAYS = {"relaxed": (2.0, 3.5), "normal": (1.1, 2.2), "quick": (0.4, 1.2)}

GAME_CHOICES = [(slug, game.title) for slug, game in CATALOGUE.items()]
HOUSE_CHOICES = [(name, name) for name in house_names()]


class NewMatch(Form):
    """What a request leaves out takes its initial value, so "Play now" need send only the game."""

    game = forms.ChoiceField(choices=GAME_CHOICES, initial="uno-flip", widget=forms.RadioSelect)
    friends = forms.IntegerField(
        min_value=0, max_value=9, initial=0, required=False, help_text="You get a link to send them."
    )
    opponent = Line(
        label="Challenge by name", max_length=100, required=False, help_text="A person, or a bot that is online."
    )
    bots = forms.IntegerField(
        label="House bots",
        min_value=0,
        max_value=9,
        required=False,
        widget=forms.NumberInput({"placeholder": "As needed"}),
        help_text="If empty, one when you're alone.",
    )
    level = forms.ChoiceField(
        label="Which house bot", choices=HOUSE_CHOICES, initial="house:eager", help_text="Weakest first."
    )
    speed = forms.ChoiceField(label="Their pace", choices=[(pace, pace.title()) for pace in _DELAYS], initial="normal")
    private = forms.BooleanField(
        required=False, help_text="Unlisted. Only its players, and those with your link, see it."
    )
    rated = forms.BooleanField(
        required=False, help_text="For members, with no house rules. UNO goes to 500, and Flip is played in beats."
    )

    def __init__(self, data: Any, **kwargs: Any) -> None:
        option_fields = {name: each.field() for name, each in FORM_OPTIONS.items()}
        if data is not None:
            usual = {name: field.initial for name, field in (self.base_fields | option_fields).items()}
            game = data.get("game", usual["game"])
            of_other_games = {name for name, each in FORM_OPTIONS.items() if game not in each.games}
            data = usual | {name: value for name, value in data.items() if name not in of_other_games}
        super().__init__(data, **kwargs)
        for name, field in option_fields.items():
            field.widget.attrs |= {"data-when": "game", "data-is": " ".join(FORM_OPTIONS[name].games)}
            self.fields[name] = field

    def sections(self) -> dict[str, list[forms.BoundField]]:
        """The fields, by where the page puts them."""
        names = {"table": ["friends", "opponent"], "bots": ["bots", "level", "speed"], "kind": ["private", "rated"]}
        for name, (option, _) in FORM_OPTIONS.items():
            section = "table" if option.name == LENGTH else "house_rules" if option.house_rule else "others"
            names.setdefault(section, []).append(name)
        return {section: [self[name] for name in names[section]] for section in names}

    def clean_opponent(self) -> str:
        name: str = self.cleaned_data["opponent"]
        if name and players.find(name) is None:
            raise forms.ValidationError(
                f"No player is named {name}. To ask someone new, give them a seat under Friends."
            )
        return name

    def clean(self) -> None:
        if self.errors:
            return
        rules, seats = self._rules, self._seats()
        try:
            rules.check_setup(len(seats))
        except BadSetup as problem:
            self.add_error(None, f"{problem.errors['seats']} {self._headcount()}")
        house_rules = {option.name for option in rules.known_options if option.house_rule}
        if self.cleaned_data["rated"] and house_rules & self._options().keys():
            self.add_error("rated", "A match with house rules is never rated. Untick this, or choose “As printed”.")

    @property
    def _rules(self) -> type[Game]:
        return get_game(self.cleaned_data["game"])

    def _seats(self) -> list[str]:
        given = self.cleaned_data
        people = ["me", *filter(None, [given["opponent"]]), *["open"] * (given["friends"] or 0)]
        bots = self._rules.min_seats - len(people) if given["bots"] is None else given["bots"]
        return people + [given["level"]] * bots

    def _headcount(self) -> str:
        given = self.cleaned_data
        counts = {"friend": given["friends"], "house bot": given["bots"]}
        counted = [f"{count} {noun}{pluralize(count)}" for noun, count in counts.items() if count]
        others = [*filter(None, [given["opponent"]]), *counted]
        return f"This table has {get_text_list(['you', *others], 'and')}." if others else "Add someone to play against."

    def _options(self) -> dict[str, Any]:
        """Those that differ from the game's defaults. A rated match has its own length."""
        given = self.cleaned_data
        chosen = {option: given[name] for name, (option, games) in FORM_OPTIONS.items() if given["game"] in games}
        return {
            option.name: value
            for option, value in chosen.items()
            if value != option.default and not (given["rated"] and option.name == LENGTH)
        }

    def terms(self) -> dict[str, Any]:
        """The arguments of `creation.create`."""
        given, rules, options = self.cleaned_data, self._rules, self._options()
        race = not given["rated"] and rules.is_race(rules.with_defaults(options))
        return {
            "game": rules.slug,
            "seats": self._seats(),
            "options": options,
            "rated": given["rated"],
            "private": given["private"],
            "clock": COMPANY_CLOCK if given["friends"] or given["opponent"] else ALONE_CLOCK,
            "house_delay": _DELAYS[given["speed"]][race],
            "invite_only": bool(given["friends"]),
        }


class MatchFilter(Form):
    game = forms.ChoiceField(choices=[("", "Any game"), *GAME_CHOICES], required=False)
    status = forms.ChoiceField(choices=[("", "Any status"), *Match.Status.choices], required=False)
    player = forms.CharField(max_length=100, required=False)
    tournament = forms.CharField(max_length=40, required=False, widget=forms.HiddenInput)
