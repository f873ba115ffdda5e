"""Views as vectors of counts and flags, for learning. Each game lays out its own, in its `observer.py`."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable
from pkgutil import resolve_name
from typing import Any, TypeAlias, TypeVar

from .errors import BadSetup
from .game import Game, View
from .options import Options

Vector: TypeAlias = "array[float]"  # quoted, as it takes no type argument at run time before Python 3.12
Kind = TypeVar("Kind")


class Observer(ABC):
    """`__init__` reserves the places of the vector, in order, and `fill` sets those that are not zero.

    Seats are listed from the viewer's own, so that one policy can play them all.
    """

    def __init__(self, game: type[Game], seats: int, options: Options) -> None:
        self.seats = seats
        self.size = 0

    def reserve(self, count: int = 1) -> int:
        """Add places to the vector, and give the first."""
        self.size += count
        return self.size - count

    def reserve_each(self, kinds: Iterable[Kind]) -> dict[Kind, int]:
        return {kind: self.reserve() for kind in kinds}

    @abstractmethod
    def fill(self, vector: Vector, seat: int, view: View) -> None: ...

    def memory(self, tracker: Any) -> list[float]:
        """What the game's tracker knows beyond the view. It goes at the end of the vector, and has one length."""
        raise BadSetup({"memory": "This game's observer has no card memory."})

    def __call__(self, seat: int, view: View) -> Vector:
        vector = array("f", bytes(4 * self.size))
        self.fill(vector, seat, view)
        return vector


def observer_for(game: type[Game], seats: int, options: Options) -> Observer:
    if game.observer_path is None:
        raise BadSetup({"game": f"{game.title} has no observer, which turns its view into a vector."})
    observer: Observer = resolve_name(game.observer_path)(game, seats, game.with_defaults(options))
    return observer
