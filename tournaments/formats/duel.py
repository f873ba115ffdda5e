"""Duel: two bots play until a sequential test says whether the first is the stronger, or the matches run out."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Self

from cardhall.stats.intervals import Estimate, elo_difference
from cardhall.stats.sprt import Pairs, Sprt

from .format import Format, PlannedMatch
from .records import Record
from .seating import rotated

# The test is read only between stages. Reading it as each match ends would favour short matches.
SMALLEST_STAGE, LARGEST_STAGE = 8, 64


@dataclass(frozen=True, slots=True)
class Duel:
    """A duel's test, of its first entrant against its second."""

    sprt: Sprt
    points: float
    opponent_points: float
    pairs: Pairs | None = None
    """What the test goes by, if each deal is played from both seats."""

    @classmethod
    def of(cls, setup: Format, records: Sequence[Record]) -> Self:
        """Draws are shared out, and walkovers are left out."""
        points, opponent_points = records[0].versus(1).evidence, records[1].versus(0).evidence
        return cls(setup.sprt, points, opponent_points, _pairs(records) if setup.paired else None)

    @property
    def matches(self) -> int:
        return round(self.points + self.opponent_points)

    @property
    def llr(self) -> float:
        return self.sprt.llr_of_pairs(self.pairs) if self.pairs else self.sprt.llr(self.points, 0, self.opponent_points)

    @property
    def elo(self) -> Estimate:
        return self.pairs.elo if self.pairs else elo_difference(self.points, 0, self.opponent_points)

    @property
    def verdict(self) -> str | None:
        return self.sprt.verdict_at(self.llr)


class DuelFormat(Format):
    def most_matches(self) -> int:
        return self.matches_per_pairing

    def next_stage(self, records: Sequence[Record], last_round: int, withdrawn: Set[int]) -> list[PlannedMatch]:
        test = Duel.of(self, records)
        if test.verdict or withdrawn or any(each.absences for each in records):
            return []
        played = records[0].versus(1).met
        last = min(played + _stage_size(self, test.llr), self.matches_per_pairing)
        return [PlannedMatch(last_round + 1, 1, leg, rotated((0, 1), leg)) for leg in range(played + 1, last + 1)]


def _pairs(records: Sequence[Record]) -> Pairs:
    """The first bot's results in the deals that were played from both seats. Legs 1 and 2 share a deal, and so on."""
    points = records[0].points_by_leg
    return Pairs.of(won + points[leg + 1] for leg, won in points.items() if leg % 2 == 0 and leg + 1 in points)


def _stage_size(setup: Format, llr: float) -> int:
    """About the fewest matches that could end the test, and even, so that each bot sits first in half."""
    lower, upper = setup.sprt.bounds
    step = max(setup.sprt.llr(1, 0, 0), -setup.sprt.llr(0, 0, 1), 1e-9)
    fewest = min(upper - llr, llr - lower) / step
    return max(SMALLEST_STAGE, min(2 * math.ceil(fewest / 2), LARGEST_STAGE))
