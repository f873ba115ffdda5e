"""Duel: two bots play until a sequential test says whether the first is the stronger, or the matches run out."""

import math
from collections.abc import Sequence

from cardhall.stats import Pairs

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


def pairs(records: Sequence[Record]) -> Pairs:
    """The first bot's results in the deals that were played from both seats. Legs 1 and 2 share a deal, and so on."""
    points = records[0].points_by_leg
    return Pairs.of(won + points[leg + 1] for leg, won in points.items() if leg % 2 == 0 and leg + 1 in points)


def llr(setup: Setup, records: Sequence[Record]) -> float:
    return setup.sprt.llr_of_pairs(pairs(records)) if setup.paired else setup.sprt.llr(*evidence(records))


def next_stage(setup: Setup, progress: Progress) -> list[PlannedMatch]:
    so_far = llr(setup, progress.records)
    if setup.sprt.verdict_at(so_far) or progress.withdrawn or any(each.absences for each in progress.records):
        return []
    played = progress.records[0].versus(1).met
    last = min(played + _stage_size(setup, so_far), setup.matches_per_pairing)
    return [PlannedMatch(progress.round + 1, 1, leg, rotated((0, 1), leg)) for leg in range(played + 1, last + 1)]


def tie_breaks(setup: Setup, records: Sequence[Record]) -> list[dict[str, float]]:
    return [{"points": record.points} for record in records]


def _stage_size(setup: Setup, llr: float) -> int:
    """About the fewest matches that could end the test, and even, so that each bot sits first in half."""
    lower, upper = setup.sprt.bounds
    step = max(setup.sprt.llr(1, 0, 0), -setup.sprt.llr(0, 0, 1), 1e-9)
    fewest = min(upper - llr, llr - lower) / step
    return max(SMALLEST_STAGE, min(2 * math.ceil(fewest / 2), LARGEST_STAGE))
