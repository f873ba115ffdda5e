"""A small neural network that is quick in pure Python, for judging positions.

It has one hidden layer. Each input is on or off, and its weights to all the hidden units are packed into one large
integer, 16 bits to a unit. So adding up the rows of the inputs that are on works out the whole layer at once.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from math import tanh
from typing import Any, Final, Self

from cardhall.rules import Game, get_game

UNITS: Final = 32
SCALE: Final = 1024  # a weight of 1

_ROW_BYTES: Final = 2 * UNITS
_HALF: Final = 1 << 15
_SIGNS: Final = sum(_HALF << 16 * unit for unit in range(UNITS))


def read_rows(weights: bytes) -> Iterator[int]:
    """The rows of a weights file, which holds little-endian 16-bit integers, `UNITS` for each input."""
    for start in range(0, len(weights), _ROW_BYTES):
        yield (int.from_bytes(weights[start : start + _ROW_BYTES], "little") ^ _SIGNS) - _SIGNS


def score(total: int, scale: int = SCALE) -> float:
    """What the network makes of a sum of rows: the even units less the odd ones, after ReLU."""
    total += _SIGNS
    positive = total & _SIGNS
    active = total & (positive - (positive >> 15))
    # 2**16 is -1 modulo 2**16 + 1, so the remainder adds and subtracts the units in turn.
    return ((active + _HALF) % 0x10001 - _HALF) / scale


def output(total: int, scale: int = SCALE) -> float:
    """The score as a value from -1 to 1."""
    return tanh(score(total, scale))


class Network:
    """A subclass lays out its inputs as tables, and adds up one entry of each to describe a position."""

    scale = SCALE
    weights = "{slug}.weights"  # the file, beside the subclass's module

    def __init__(self, game: type[Game], rows: Iterable[int]) -> None:
        self._rows = iter(rows)
        self.inputs = 0

    @classmethod
    @cache
    def trained(cls, slug: str) -> Self:
        package = cls.__module__.rpartition(".")[0]
        weights = files(package).joinpath(cls.weights.format(slug=slug))
        return cls(get_game(slug), read_rows(weights.read_bytes()))

    def table(self, *shape: int) -> Any:
        """The next rows, as nested lists."""
        if not shape:
            self.inputs += 1
            return next(self._rows)
        return [self.table(*shape[1:]) for _ in range(shape[0])]
