"""Knockout: a seeded bracket of best-of-N series. Two entrants meet only once, so their records hold its score."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from .format import Format, PlannedMatch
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
    decided: bool = False
    """True with no winner when neither side came."""


class KnockoutFormat(Format):
    def most_matches(self) -> int:
        return max(0, self.entrants - 1) * self.matches_per_pairing

    def next_stage(self, records: Sequence[Record], last_round: int, withdrawn: Set[int]) -> list[PlannedMatch]:
        matches = []
        for number, places in enumerate(bracket(self, records), 1):
            for table, series in enumerate(places, 1):
                seats = tuple(sorted((side for side in series.sides if side is not None), reverse=number % 2 == 0))
                legs = range(series.played + 1, series.played + series.due + 1)
                matches += [PlannedMatch(number, table, leg, rotated(seats, leg)) for leg in legs]
        return matches

    def tie_breaks(self, records: Sequence[Record]) -> list[dict[str, float]]:
        winners = [series.winner for places in bracket(self, records) for series in places]
        # A bye must not lift a bot that never came above one that played.
        return [
            {"rounds_won": 0 if record.always_absent else winners.count(entrant), "points": record.points}
            for entrant, record in enumerate(records)
        ]


def bracket(setup: Format, records: Sequence[Record]) -> list[list[Series]]:
    """Every round, to the final. The top seeds get the byes, and the top two can meet only in the final."""
    lines = [0, 1]
    while len(lines) < setup.entrants:
        lines = [seed for line in lines for seed in (line, 2 * len(lines) - 1 - line)]
    rounds = [
        [
            _series(top, bottom, setup, records) if bottom < setup.entrants else _bye(top, None)
            for top, bottom in zip(lines[::2], lines[1::2], strict=True)
        ]
    ]
    while len(last := rounds[-1]) > 1:
        rounds.append([_following(a, b, setup, records) for a, b in zip(last[::2], last[1::2], strict=True)])
    return rounds


def _following(upper: Series, lower: Series, setup: Format, records: Sequence[Record]) -> Series:
    """The series between the winners of two others."""
    if upper.winner is not None and lower.winner is not None:
        return _series(upper.winner, lower.winner, setup, records)
    return _bye(upper.winner, lower.winner) if upper.decided and lower.decided else Series((upper.winner, lower.winner))


def _bye(one: int | None, other: int | None) -> Series:
    return Series((one, other), winner=other if one is None else one, decided=True)


def _series(one: int, other: int, setup: Format, records: Sequence[Record]) -> Series:
    ones, others = records[one].versus(other), records[other].versus(one)
    series = Series((one, other), (ones.points, others.points), ones.met)
    lead, left = abs(ones.points - others.points), max(0, setup.matches_per_pairing - series.played)
    if lead > left:
        return replace(series, winner=one if ones.points > others.points else other, decided=True)
    if series.played >= setup.matches_per_pairing + SUDDEN_DEATH:
        neither_came = min(ones.absences, others.absences) >= SUDDEN_DEATH
        return replace(series, winner=None if neither_came else min(one, other), decided=True)
    # Only the matches that must be played whatever their results.
    return replace(series, due=int(left - lead) // 2 + 1)
