"""Each entrant's running totals. Pairings and standings are computed from these, without reading past matches."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import astuple, dataclass, field, fields
from typing import Any, Self

from cardhall.gauntlet import PARTS
from cardhall.stats.bradley_terry import pair_weight
from cardhall.stats.elo import pair_score


@dataclass(slots=True)
class Meetings:
    """How one entrant fared against one other."""

    met: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    # The points used to estimate strength: weighted by the table's size, and none from a walkover.
    evidence: float = 0.0
    absences: int = 0

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2


@dataclass(slots=True)
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    parts: int = 0
    byes: int = 0
    absences: int = 0
    walkover_wins: int = 0
    times_in_seat: list[int] = field(default_factory=list)
    against: dict[int, Meetings] = field(default_factory=dict)
    parts_by_leg: list[int | None] = field(default_factory=list)
    """Kept where deals are shared: in a gauntlet, and in a duel of pairs. None is a leg that has no result."""

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.parts / PARTS

    @property
    def always_absent(self) -> bool:
        return 0 < self.absences == self.played

    def versus(self, opponent: int) -> Meetings:
        return self.against.get(opponent) or Meetings()

    def sit(self, seat: int) -> None:
        self.times_in_seat += [0] * (seat + 1 - len(self.times_in_seat))
        self.times_in_seat[seat] += 1

    @property
    def points_by_leg(self) -> dict[int, float]:
        """Counted from 0."""
        return {leg: parts / PARTS for leg, parts in enumerate(self.parts_by_leg) if parts is not None}

    def keep_leg(self, leg: int, parts: int) -> None:
        self.parts_by_leg += [None] * (leg - len(self.parts_by_leg))
        self.parts_by_leg[leg - 1] = parts

    def dump(self) -> dict[str, Any]:
        against = {str(opponent): astuple(meetings) for opponent, meetings in self.against.items()}
        return {each.name: copy(getattr(self, each.name)) for each in fields(self)} | {"against": against}

    @classmethod
    def load(cls, data: Mapping[str, Any]) -> Self:
        against = {int(opponent): Meetings(*row) for opponent, row in data.get("against", {}).items()}
        return cls(**{name: copy(value) for name, value in data.items()} | {"against": against})


Records = Sequence[Record] | Mapping[int, Record]
Ranks = Sequence[int | None]  # None for an entrant that did not come


def count_bye(record: Record, matches_per_pairing: int) -> None:
    record.byes += 1
    record.parts += PARTS * matches_per_pairing


def count_match(records: Records, seats: Sequence[int], ranks: Ranks | None, *, is_evidence: bool = True) -> None:
    """Adds one match. With no ranks it was void. Unless `is_evidence`, it counts for points alone."""
    for seat, entrant in enumerate(seats):
        record = records[entrant]
        record.sit(seat)
        for opponent in seats:
            if opponent != entrant:
                record.against.setdefault(opponent, Meetings()).met += 1
    if ranks is not None:
        table = dict(zip(seats, ranks, strict=True))
        for entrant in seats:
            _score(records[entrant], entrant, table, is_evidence)


def count_fixture(record: Record, leg: int, seat: int, ranks: Ranks) -> None:
    """Adds one match of a gauntlet. The opponent, which holds every other seat, has no record."""
    own, others = ranks[seat], [rank for place, rank in enumerate(ranks) if place != seat]
    scores = [pair_score(own, rank) if own and rank else 0 for rank in others]
    parts = round(PARTS * sum(scores)) // len(scores)
    _tally(record, min(scores))
    record.parts += parts
    record.absences += own is None
    record.keep_leg(leg, parts)


def _score(record: Record, entrant: int, table: dict[int, int | None], is_evidence: bool) -> None:
    """A match is worth one point, shared out over the opponents. Only a place above all of them is a win."""
    rank = table[entrant]
    dealt_in = sum(other is not None for other in table.values())
    scores = []
    for opponent, their_rank in table.items():
        if opponent == entrant:
            continue
        meetings = record.against[opponent]
        if rank is None or their_rank is None:
            score = float(rank is not None)
        else:
            score = pair_score(rank, their_rank)
            meetings.evidence += score * pair_weight(dealt_in) if is_evidence else 0
        _tally(meetings, score)
        meetings.absences += rank is None
        scores.append(score)
    _tally(record, min(scores))
    record.parts += round(PARTS * sum(scores)) // len(scores)
    record.absences += rank is None
    record.walkover_wins += rank is not None and dealt_in == 1


def _tally(totals: Record | Meetings, score: float) -> None:
    totals.wins += score == 1
    totals.draws += score == 0.5
    totals.losses += score == 0
