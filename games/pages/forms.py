from typing import Any

from django import forms

from cardhall.bots import house_bots
from cardhall.rules import get_game
from common.pages.forms import Form
from games.models import Clock, Match

from .catalogue import CATALOGUE

# Only a person who has walked away should run out of time against house bots. Other people are kept waiting less.
ALONE_CLOCK, COMPANY_CLOCK = Clock(180, 600), Clock(60, 300)
# Seconds before a house move: in a game of turns, and in a race.
_DELAYS = {"relaxed": (2.0, 3.5), "normal": (1.1, 2.2), "quick": (0.4, 1.2)}

GAME_CHOICES = [(slug, game.title) for slug, game in CATALOGUE.items()]
HOUSE_CHOICES = list({name: name for slug in CATALOGUE for name in house_bots(slug)}.items())


class NewMatch(Form):
    """What a request leaves out takes its initial value, so "play now" need send only the game."""

    game = forms.ChoiceField(choices=GAME_CHOICES, initial="uno-flip", widget=forms.RadioSelect)
    friends = forms.IntegerField(min_value=0, max_value=9, initial=0, help_text="You get a link to send them.")
    bots = forms.IntegerField(label="House bots", min_value=0, max_value=9, initial=1)
    level = forms.ChoiceField(
        label="Which house bot", choices=HOUSE_CHOICES, initial="house:eager", help_text="Weakest first."
    )
    speed = forms.ChoiceField(label="Their pace", choices=[(pace, pace.title()) for pace in _DELAYS], initial="normal")
    opponent = forms.CharField(
        label="Challenge by name", max_length=100, required=False, help_text="A person, or a bot that is online."
    )
    target_score = forms.TypedChoiceField(
        label="Length",
        coerce=int,
        choices=[(1, "One round"), (100, "First to 100"), (250, "First to 250"), (500, "First to 500")],
        initial=100,
        help_text="For the UNO games.",
    )
    rated = forms.BooleanField(required=False, help_text="For members. UNO goes to 500, and Flip is played in beats.")

    def __init__(self, data: Any, **kwargs: Any) -> None:
        usual = {name: field.initial for name, field in self.base_fields.items()}
        super().__init__(None if data is None else usual | data.dict(), **kwargs)

    def clean(self) -> None:
        if not self.errors:
            get_game(self.cleaned_data["game"]).check_setup(len(self._seats()))

    def full_clean(self) -> None:
        with self.showing_problems():
            super().full_clean()

    def _seats(self) -> list[str]:
        given = self.cleaned_data
        named = [given["opponent"]] if given["opponent"] else []
        return ["me", *named, *["open"] * given["friends"], *[given["level"]] * given["bots"]]

    def terms(self) -> dict[str, Any]:
        """The arguments of `lobby.create`."""
        given = self.cleaned_data
        rules, rated = get_game(given["game"]), given["rated"]
        has_length = any(option.name == "target_score" for option in rules.known_options)
        options = {"target_score": given["target_score"]} if has_length and not rated else {}
        race = not rated and rules.is_race(rules.check_setup(rules.min_seats, options))
        return {
            "game": rules.slug,
            "seats": self._seats(),
            "options": options,
            "rated": rated,
            "clock": COMPANY_CLOCK if given["friends"] or given["opponent"] else ALONE_CLOCK,
            "house_delay": _DELAYS[given["speed"]][race],
            "invite_only": given["friends"] > 0,
        }


class MatchFilter(Form):
    game = forms.ChoiceField(choices=[("", "Any game"), *GAME_CHOICES], required=False)
    status = forms.ChoiceField(choices=[("", "Any status"), *Match.Status.choices], required=False)
    player = forms.CharField(max_length=100, required=False)
    tournament = forms.CharField(max_length=40, required=False, widget=forms.HiddenInput)
