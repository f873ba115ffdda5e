"""A game's options on the site: as fields of the table form, and as words on a match's page."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms

from cardhall.rules import GAMES, Game
from cardhall.rules.options import Option

LENGTH = "target_score"
_LENGTHS = {1: "One round", 100: "First to 100", 250: "First to 250", 500: "First to 500"}
_USUAL_LENGTH = 100


class FormOption(NamedTuple):
    """One field of the form. Games that have the very same option share it."""

    option: Option
    games: list[str]

    def field(self) -> forms.Field:
        option = self.option
        common: dict[str, Any] = {"label": option.label, "help_text": option.help, "initial": option.default}
        if option.name == LENGTH and all(option.least <= length <= option.most for length in _LENGTHS):
            return forms.TypedChoiceField(label="Length", choices=_LENGTHS, coerce=int, initial=_USUAL_LENGTH)
        # A browser leaves out a box that isn't ticked, so an option that is on by default can't be a box.
        if option.default is False:
            return forms.BooleanField(required=False, **common)
        if values := option.few_values():
            choices = [(value, value_label(option, value)) for value in values]
            return forms.TypedChoiceField(choices=choices, coerce=option.read, **common)
        return forms.IntegerField(min_value=option.least, max_value=option.most, **common)


def _form_options() -> dict[str, FormOption]:
    """By the field's name, which is the option's unless the form, or another game's option, has taken that."""
    found: dict[str, FormOption] = {}
    reserved = ("game", "friends", "bots", "level", "speed", "opponent", "rated", "private")
    for slug, game in GAMES.items():
        for option in game.known_options:
            taken = option.name in reserved or (option.name in found and found[option.name].option != option)
            name = f"{slug}-{option.name}" if taken else option.name
            found.setdefault(name, FormOption(option, [])).games.append(slug)
    return found


FORM_OPTIONS = _form_options()


def presets() -> dict[str, dict[str, dict[str, Any]]]:
    """What the "As printed" and "Family rules" buttons set: by game, then by button, then by field."""
    found = {}
    for slug, game in GAMES.items():
        own = {name: option for name, (option, games) in FORM_OPTIONS.items() if slug in games and option.house_rule}
        found[slug] = {"printed": {name: option.default for name, option in own.items()}}
        if game.family_rules:
            found[slug]["family"] = {name: game.family_rules.get(o.name, o.default) for name, o in own.items()}
    return found


def in_words(game: type[Game], options: Mapping[str, Any]) -> dict[str, Any]:
    """For a match's page: its `length`, and as `rules` the help of each other option that is not at its default."""
    target = options.get(LENGTH)
    rules = {
        option.label if value is True else f"{option.label}: {value_label(option, value)}": option.help
        for option in game.known_options
        if option.name != LENGTH and (value := options.get(option.name, option.default)) != option.default
    }
    return {"length": "one round" if target == 1 else target and f"first to {target}", "rules": rules}


def value_label(option: Option, value: bool | int | str) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    return option.choice_labels.get(str(value), str(value).capitalize())
