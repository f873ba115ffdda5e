"""What every format has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

from cardhall.stats.sprt import Sprt

from .records import Record


@dataclass(frozen=True, slots=True)
class PlannedMatch:
    """One match to be played: the entrants in seat order. A bye has just one."""

    round: int
    table: int
    leg: int
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Format(ABC):
    """A format, set up with the terms that it needs. They are fixed when the tournament starts."""

    entrants: int
    table_size: int = 2
    matches_per_pairing: int = 1
    rounds: int | None = None
    sprt: Sprt = field(default_factory=Sprt)
    opponents: int = 0
    """Of a gauntlet."""
    paired: bool = False
    """Whether a duel plays each deal from both seats."""

    @abstractmethod
    def most_matches(self) -> int:
        """The number of matches if no series or duel is decided early."""

    def next_stage(self, records: Sequence[Record], last_round: int, withdrawn: Set[int]) -> list[PlannedMatch]:
        """The matches to play now, in order. With none, the tournament is over. `last_round` is 0 at the start."""
        return []

    def tie_breaks(self, records: Sequence[Record]) -> list[dict[str, float]]:
        """For each entrant, the figures that rank it: the higher the better, and the most important first."""
        return [{"points": record.points} for record in records]
