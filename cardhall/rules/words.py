"""How a game reads: its rules, log and turns in sentences, and its table in a terminal."""

import inspect
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import ClassVar, NamedTuple

from .events import Event
from .game import Game, View
from .options import Options

# A piece of a line: plain text, or text and its style in Rich's notation.
Piece = str | tuple[str, str]
Line = list[Piece]


class Position(NamedTuple):
    """What one seat knows of the table."""

    seat: int
    view: View
    options: Options
    names: Sequence[str]


class Words:
    """This base serves a game that has no words of its own."""

    sentences: ClassVar[Mapping[str, str]] = {}
    """By event type. `{field}` stands for a field of the event: `{seat}` gives a name or "you", and `{card}` a card.

    They are in the past tense, where "you" and a name take the same verb.
    """

    def __init__(self, game: type[Game]) -> None:
        self.game = game

    def rules(self, options: Options) -> Iterator[str]:
        """The paragraphs that teach the game, as it is played with these options."""
        yield inspect.cleandoc(self.game.__doc__ or self.game.pitch)
        for option in self.game.known_options:
            yield f"`{option.name}` is {json.dumps(options[option.name])}. {option.help}"

    def describe(self, position: Position) -> Iterator[str]:
        """The table and the seat's own cards, in lines of plain text."""
        return (f"{field}: {json.dumps(value)}" for field, value in position.view.items())

    def meaning(self, action: str, position: Position) -> str:
        """What a legal action would do. It may be empty."""
        return ""

    def worth_telling(self, events: Sequence[Event]) -> Sequence[Event]:
        """The events of one move, with those that read better as one joined together."""
        return events

    def sentence(self, event: Event) -> str | None:
        """None for an event that tells a reader nothing new."""
        return self.sentences.get(event["type"])

    def spoken(self, face: str) -> str:
        """A card as a person says it."""
        return face

    def card(self, face: str) -> Piece:
        """A card in its colours. It must still spell its name. Any other word is given back as it is."""
        return face

    def cards(self, faces: Iterable[str]) -> Line:
        line: Line = []
        for piece in map(self.card, faces):
            # A no-break space keeps a card's padding with it when a long hand wraps.
            line += [" ", piece if isinstance(piece, str) else (piece[0].replace(" ", "\N{NO-BREAK SPACE}"), piece[1])]
        return line[1:]

    def table(self, view: View, names: Sequence[str], own: int) -> Iterator[Line]:
        """The table as the seat `own` sees it, or with every hand, if `view` is an `open_view`."""
        for field, value in view.items():
            yield [(f"{field} ", "dim"), json.dumps(value)]


@cache
def words_of(game: type[Game]) -> Words:
    words: Words = resolve_name(game.words_path)(game)
    return words
