"""Each installed game as templates need it, and its page of rules. All of it comes from its class and its folder."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from cardhall.bots import house_bots
from cardhall.rules import GAMES, Game
from cardhall.rules.folders import folders_of
from cardhall.rules.words import Words, words_of


@dataclass(frozen=True)
class GameInfo:
    rules: type[Game]

    def __getattr__(self, name: str) -> Any:
        """Such as `slug` and `title`. A template can't reach them through `rules`, which it would try to call."""
        return getattr(self.rules, name)

    @property
    def description(self) -> str:
        return inspect.cleandoc(self.rules.__doc__ or self.pitch)

    @property
    def house_bots(self) -> list[str]:
        return list(house_bots(self.slug))

    @property
    def words(self) -> Words:
        return words_of(self.rules)

    @property
    def how_to_play(self) -> list[str]:
        """The template with its rules, or failing that, one that shows the docstring of its class."""
        return [f"{self.slug}-rules.html", "games/plain_rules.html"]

    @cached_property
    def board_script(self) -> str:
        return next(iter(self._static("board.js")), "games/plain/board.js")

    @cached_property
    def board_styles(self) -> list[str]:
        """Those of its base classes come first, so that its own can override them."""
        plain = [] if self._static("board.js") else ["games/plain/board.css"]
        return plain + self._static("board.css")[::-1]

    def _static(self, name: str) -> list[str]:
        folders = folders_of(self.rules, "static")
        return [f"games/{package}/{name}" for package, folder in folders.items() if (folder / name).exists()]


CATALOGUE = {slug: GameInfo(game) for slug, game in GAMES.items()}


def how_to_play(request: HttpRequest, game: str) -> HttpResponse:
    if game not in CATALOGUE:
        raise Http404
    house_rules = [option for option in CATALOGUE[game].rules.known_options if option.house_rule]
    context = {"game": CATALOGUE[game], "games": CATALOGUE.values(), "house_rules": house_rules}
    return render(request, "games/how_to_play.html", context)
