"""Duel: two bots play until a sequential test says whether the first is the stronger, or the matches run out."""

import math
from collections.abc import Sequence

from .format import PlannedMatch, Progress, Setup
from .records import Record
from .seating import rotated

# The test is read only between stages. Reading it as each match ends would favour short matches.
SMALLEST_STAGE, LARGEST_STAGE = 8, 64


def most_matches(setup: Setup) -> int:
    return setup.matches_per_pairing


def evidence(records: Sequence[Record]) -> tuple[float, float, float]:
    """The first bot's record as the test takes it: draws shared out, and no walkovers."""
    return records[0].versus(1).evidence, 0, records[1].versus(0).evidence


def next_stage(setup: Setup, progress: Progress) -> list[PlannedMatch]:
    record = evidence(progress.records)
    if setup.sprt.verdict(*record) or progress.withdrawn or any(each.absences for each in progress.records):
        return []
    played = progress.records[0].versus(1).met
    last = min(played + _stage_size(setup, setup.sprt.llr(*record)), setup.matches_per_pairing)
    return [PlannedMatch(progress.round + 1, 1, leg, rotated((0, 1), leg)) for leg in range(played + 1, last + 1)]


def tie_breaks(setup: Setup, records: Sequence[Record]) -> list[dict[str, float]]:
    return [{"points": record.points} for record in records]


def _stage_size(setup: Setup, llr: float) -> int:
    """About the fewest matches that could end the test, and even, so that each bot sits first in half."""
    lower, upper = setup.sprt.bounds
    step = max(setup.sprt.llr(1, 0, 0), -setup.sprt.llr(0, 0, 1), 1e-9)
    fewest = min(upper - llr, llr - lower) / step
    return max(SMALLEST_STAGE, min(2 * math.ceil(fewest / 2), LARGEST_STAGE))
