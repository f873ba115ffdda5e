"""What a format is given, and what it must answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cardhall.stats import Sprt

from .records import Record


@dataclass(frozen=True, slots=True)
class Plan:
    """What is settled when a tournament starts."""

    entrants: int
    table_size: int = 2
    matches_per_pairing: int = 1
    rounds: int | None = None
    sprt: Sprt = field(default_factory=Sprt)


@dataclass(frozen=True, slots=True)
class Progress:
    """Where a tournament stands between waves. `round` is that of the last wave, or 0."""

    records: Sequence[Record]
    round: int = 0
    withdrawn: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Fixture:
    """One match to be played: the entrants in seat order. A bye has just one."""

    round: int
    table: int
    leg: int
    seats: tuple[int, ...]


class Format(Protocol):
    def most_matches(self, plan: Plan) -> int:
        """How many matches there are if none is spared."""

    def next_wave(self, plan: Plan, progress: Progress) -> list[Fixture]:
        """The matches to play now, in order. With none, the tournament is over."""

    def tie_breaks(self, plan: Plan, records: Sequence[Record]) -> list[dict[str, float]]:
        """For each entrant, the figures that rank it: the higher the better, and the weightiest first."""
