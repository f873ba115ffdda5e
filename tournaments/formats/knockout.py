"""Knockout: a seeded bracket of best-of-N series. Two entrants meet only once, so their records tell the series."""

from collections.abc import Sequence
from dataclasses import dataclass

from .format import Fixture, Plan, Progress
from .records import Record
from .seating import rotated

SUDDEN_DEATH = 3


@dataclass(frozen=True, slots=True)
class Series:
    """One place in the bracket. A side is None until it is known, and for the empty half of a bye."""

    sides: tuple[int | None, int | None]
    points: tuple[float, float] = (0, 0)
    played: int = 0
    due: int = 0
    winner: int | None = None


def most_matches(plan: Plan) -> int:
    return max(0, plan.entrants - 1) * plan.matches_per_pairing


def next_wave(plan: Plan, progress: Progress) -> list[Fixture]:
    fixtures = []
    for number, places in enumerate(bracket(plan, progress.records), 1):
        for table, series in enumerate(places, 1):
            seats = tuple(sorted((side for side in series.sides if side is not None), reverse=number % 2 == 0))
            legs = range(series.played + 1, series.played + series.due + 1)
            fixtures += [Fixture(number, table, leg, rotated(seats, leg)) for leg in legs]
    return fixtures


def tie_breaks(plan: Plan, records: Sequence[Record]) -> list[dict[str, float]]:
    winners = [series.winner for places in bracket(plan, records) for series in places]
    return [{"rounds_won": winners.count(entrant), "points": record.points} for entrant, record in enumerate(records)]


def bracket(plan: Plan, records: Sequence[Record]) -> list[list[Series]]:
    """Every round, to the final. The top seeds get the byes, and the top two can meet only in the final."""
    lines = [0, 1]
    while len(lines) < plan.entrants:
        lines = [seed for line in lines for seed in (line, 2 * len(lines) - 1 - line)]
    rounds = [
        [
            _series(top, bottom, plan, records) if bottom < plan.entrants else Series((top, None), winner=top)
            for top, bottom in zip(lines[::2], lines[1::2], strict=True)
        ]
    ]
    while len(last := rounds[-1]) > 1:
        rounds.append([_series(a.winner, b.winner, plan, records) for a, b in zip(last[::2], last[1::2], strict=True)])
    return rounds


def _series(one: int | None, other: int | None, plan: Plan, records: Sequence[Record]) -> Series:
    if one is None or other is None:
        return Series((one, other))
    points = records[one].versus(other).points, records[other].versus(one).points
    played, lead = records[one].versus(other).met, abs(points[0] - points[1])
    left = max(0, plan.matches_per_pairing - played)
    if lead > left:
        return Series((one, other), points, played, winner=one if points[0] > points[1] else other)
    if played >= plan.matches_per_pairing + SUDDEN_DEATH:
        return Series((one, other), points, played, winner=min(one, other))
    # Only the matches that must be played whatever their results.
    return Series((one, other), points, played, due=int(left - lead) // 2 + 1)
