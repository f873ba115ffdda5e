"""Round robin: every possible table plays. It is all one stage, so no one waits for a round to end."""

import math
import random
from collections.abc import Sequence, Set
from itertools import combinations

from .format import Format, PlannedMatch
from .records import Record
from .seating import Seating, rotated
from .tie_breaks import head_to_head, sonneborn_berger

Round = list[tuple[int, ...]]


class RoundRobinFormat(Format):
    def most_matches(self) -> int:
        return math.comb(self.entrants, max(2, min(self.table_size, self.entrants))) * self.matches_per_pairing

    def next_stage(self, records: Sequence[Record], last_round: int, withdrawn: Set[int]) -> list[PlannedMatch]:
        if last_round:
            return []
        size = min(self.table_size, self.entrants)
        cycle = _circle(self.entrants) if size == 2 else _all_tables(records, size)
        # Every table plays once before any plays again, so an early end leaves everyone with about as many matches.
        return [
            PlannedMatch((leg - 1) * len(cycle) + number, table, leg, rotated(seats, leg))
            for leg in range(1, self.matches_per_pairing + 1)
            for number, tables in enumerate(cycle, 1)
            for table, seats in enumerate(tables, 1)
        ]

    def tie_breaks(self, records: Sequence[Record]) -> list[dict[str, float]]:
        return [
            {
                "points": record.points,
                "head_to_head": head_to_head(entrant, records),
                "sonneborn_berger": sonneborn_berger(entrant, records),
                "wins": record.wins,
            }
            for entrant, record in enumerate(records)
        ]


def _circle(entrants: int) -> list[Round]:
    """The circle method: one place is fixed and the others rotate. With an odd number, the fixed one is empty."""
    turning = entrants - 1 + entrants % 2
    rounds: list[Round] = []
    for turn in range(turning):
        pairs = [((turn + step) % turning, (turn - step) % turning) for step in range(1, (turning + 1) // 2)]
        if turning < entrants:
            pairs.append((turn, turning))
        # Parity gives everyone the first seat against half of the others.
        rounds.append([tuple(sorted(pair, reverse=sum(pair) % 2 == 0)) for pair in pairs])
    return rounds


def _all_tables(records: Sequence[Record], size: int) -> list[Round]:
    tables = list(combinations(range(len(records)), size))
    random.Random(0).shuffle(tables)  # in sorted order the top seed would play all of its matches first
    seating = Seating(records)
    return [[seating.arrange(table) for table in tables]]
