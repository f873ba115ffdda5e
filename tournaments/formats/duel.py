"""Duel: two bots play until a sequential test says whether the first is the stronger, or the matches run out."""

import math
from collections.abc import Sequence

from .format import Fixture, Plan, Progress
from .records import Record
from .seating import rotated

# The test is read only between waves. Read as matches end, it would hear of the short ones first.
SMALLEST_WAVE, LARGEST_WAVE = 8, 64


def most_matches(plan: Plan) -> int:
    return plan.matches_per_pairing


def evidence(records: Sequence[Record]) -> tuple[float, float, float]:
    """The first bot's record as the test takes it: draws shared out, and no walkovers."""
    return records[0].versus(1).evidence, 0, records[1].versus(0).evidence


def next_wave(plan: Plan, progress: Progress) -> list[Fixture]:
    record = evidence(progress.records)
    if plan.sprt.verdict(*record) or progress.withdrawn or any(each.absences for each in progress.records):
        return []
    played = progress.records[0].versus(1).met
    last = min(played + _wave_size(plan, plan.sprt.llr(*record)), plan.matches_per_pairing)
    return [Fixture(progress.round + 1, 1, leg, rotated((0, 1), leg)) for leg in range(played + 1, last + 1)]


def tie_breaks(plan: Plan, records: Sequence[Record]) -> list[dict[str, float]]:
    return [{"points": record.points} for record in records]


def _wave_size(plan: Plan, llr: float) -> int:
    """About the fewest matches that could end the test, and even, so that each bot sits first in half."""
    lower, upper = plan.sprt.bounds
    step = max(plan.sprt.llr(1, 0, 0), -plan.sprt.llr(0, 0, 1), 1e-9)
    fewest = min(upper - llr, llr - lower) / step
    return max(SMALLEST_WAVE, min(2 * math.ceil(fewest / 2), LARGEST_WAVE))
