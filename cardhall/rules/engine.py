"""What all games do alike: shuffle from the seed, refuse what is not legal, count moves and end."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import shake_256
from struct import unpack
from typing import Any, Literal, Self, TypedDict

from .errors import IllegalAction, MatchOver
from .events import OPEN, Event
from .game import Game, Result
from .options import Options

_NO_SEAT = object()


class MatchEnded(TypedDict):
    """The rules ended the match."""

    type: Literal["match_ended"]
    ending: Literal["won", "drawn", "move_limit"]
    ranks: list[int]
    scores: list[int]


def shuffled(cards: Sequence[int], seed: bytes, count: int) -> bytearray:
    """A match's shuffle number `count`, top card first. Unlike `random`'s, it can't be told from the cards dealt."""
    size = len(cards)
    keys = unpack(f">{size}Q", shake_256(seed + count.to_bytes(4)).digest(8 * size))
    places = bytearray(sorted(range(size), key=keys.__getitem__))
    return places.translate(bytes(cards).ljust(256))


@cache
def _house_rules_off(game: type[Game]) -> frozenset[tuple[str, object]]:
    """These are left out of a save, which is written after every move. `load` fills them in."""
    return frozenset((option.name, option.default) for option in game.known_options if option.house_rule)


class Engine(Game):
    """The base of the games. A card is a small number and a pile is a bytearray, so both copy and save cheaply."""

    def __init__(self, seats: int, seed: bytes, options: Options) -> None:
        self.seats = seats
        self.seed = seed
        self.options = options
        self.shuffles = 0
        self.moves = 0
        self.result = None
        # The last answer of `legal` is kept until the next move, which `apply` is likely to check against it.
        self._asked: object = _NO_SEAT
        self._legal: list[str]

    @classmethod
    def _new(cls, seats: int, seed: bytes, options: Options) -> Self:
        """An empty game. Override it to choose a subclass by the options."""
        return cls(seats, seed, options)

    @abstractmethod
    def _find_legal(self, seat: int) -> list[str]:
        """The legal actions of a seat at the table, in a match that is not over."""

    @abstractmethod
    def _act(self, seat: int, action: str, events: list[Event]) -> None:
        """Carry out a legal action, adding what happens to `events`."""

    def legal(self, seat: int) -> list[str]:
        if seat != self._asked:
            if self.result is not None or not 0 <= seat < self.seats:
                return []
            self._asked, self._legal = seat, self._find_legal(seat)
        return self._legal.copy()

    def apply(self, seat: int, action: str) -> list[Event]:
        if action not in (self._legal if seat == self._asked else self.legal(seat)):
            raise MatchOver if self.result else IllegalAction(seat, action, self.legal(seat))
        events: list[Event] = []
        self._act(seat, action, events)
        self._asked = _NO_SEAT
        self.moves += 1
        if self.moves >= self.options["max_moves"] and self.result is None:
            self._end("move_limit", events)
        return events

    def _shuffled(self, cards: Sequence[int]) -> bytearray:
        self.shuffles += 1
        return shuffled(cards, self.seed, self.shuffles - 1)

    def _end(self, ending: str, events: list[Event]) -> None:
        result = self.result = self.standing(ending)
        events.append({"type": "match_ended", "ending": ending, "ranks": result.ranks[:], "scores": result.scores[:]})

    def _seat_of(self, viewer: int | None) -> int | None:
        """A negative number must not reach a list of hands, where it would count from the end."""
        if viewer is None or viewer == OPEN:
            return None
        if not 0 <= viewer < self.seats:
            raise ValueError(f"There is no seat {viewer}: this match has seats 0 to {self.seats - 1}.")
        return viewer

    def copy(self) -> Self:
        twin = type(self)(self.seats, self.seed, self.options)
        twin.shuffles, twin.moves, twin.result = self.shuffles, self.moves, self.result
        return twin

    def save(self) -> dict[str, Any]:
        result, off = self.result, _house_rules_off(type(self))
        return {
            "seats": self.seats,
            "seed": self.seed.hex(),
            "options": {name: value for name, value in self.options.items() if (name, value) not in off},
            "shuffles": self.shuffles,
            "moves": self.moves,
            "result": result and [result.ranks[:], result.scores[:], result.ending],
        }

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        game = cls._new(saved["seats"], bytes.fromhex(saved["seed"]), cls.with_defaults(saved["options"]))
        game.shuffles, game.moves = saved["shuffles"], saved["moves"]
        if saved["result"]:
            ranks, scores, ending = saved["result"]
            game.result = Result(ranks[:], scores[:], ending)
        return game
