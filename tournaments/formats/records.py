"""Each entrant's running totals. Pairings and standings are computed from these, without reading past matches."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass, field, replace
from typing import Any, Self

from cardhall.stats import pair_score, pair_weight

# Points are stored as whole parts of 1/5040, which any table of up to ten divides. Floats would break ties by chance.
PARTS = 5040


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

    def dump(self) -> dict[str, Any]:
        totals = asdict(replace(self, times_in_seat=[], against={}))
        against = {str(opponent): astuple(meetings) for opponent, meetings in self.against.items()}
        return totals | {"times_in_seat": self.times_in_seat[:], "against": against}

    @classmethod
    def load(cls, data: Mapping[str, Any]) -> Self:
        against = {int(opponent): Meetings(*row) for opponent, row in data.get("against", {}).items()}
        return cls(**{**data, "times_in_seat": list(data.get("times_in_seat", ())), "against": against})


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
