"""Coloured cards, as each game's words draw them."""

from collections.abc import Iterable

from rich.text import Text

from cardhall.rules import GAMES, get_game
from cardhall.rules.words import Words, words_of


def words_for(game: str | None) -> list[Words]:
    """The words of a game by its slug, or with None, of every game."""
    return [words_of(rules) for rules in ([get_game(game)] if game else GAMES.values())]


def _drawn_by(face: str, game: str | None) -> Words:
    return next((words for words in words_for(game) if words.card(face) != face), Words())


def card(face: str, game: str | None = None) -> Text:
    """A face or a colour. Any other word is left plain."""
    return Text.assemble(_drawn_by(face, game).card(face))


def cards(faces: Iterable[str], game: str | None = None) -> Text:
    return Text(" ").join(Text.assemble(*_drawn_by(face, game).cards([face])) for face in faces)
