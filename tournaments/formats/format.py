"""The interface that every format implements."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from cardhall.stats.sprt import Sprt

from .records import Record


@dataclass(frozen=True, slots=True)
class Setup:
    """The terms that a format needs. They are fixed when the tournament starts."""

    entrants: int
    table_size: int = 2
    matches_per_pairing: int = 1
    rounds: int | None = None
    sprt: Sprt = field(default_factory=Sprt)
    opponents: int = 0
    """Of a gauntlet."""
    paired: bool = False
    """Whether a duel plays each deal from both seats."""


@dataclass(frozen=True, slots=True)
class Progress:
    """Where a tournament stands between stages. `round` is that of the last stage, or 0."""

    records: Sequence[Record]
    round: int = 0
    withdrawn: frozenset[int] = frozenset()


@dataclass(frozen=True, slots=True)
class PlannedMatch:
    """One match to be played: the entrants in seat order. A bye has just one."""

    round: int
    table: int
    leg: int
    seats: tuple[int, ...]


class Format(Protocol):
    def most_matches(self, setup: Setup) -> int:
        """The number of matches if no series or duel is decided early."""

    def next_stage(self, setup: Setup, progress: Progress) -> list[PlannedMatch]:
        """The matches to play now, in order. With none, the tournament is over."""

    def tie_breaks(self, setup: Setup, records: Sequence[Record]) -> list[dict[str, float]]:
        """For each entrant, the figures that rank it: the higher the better, and the most important first."""
