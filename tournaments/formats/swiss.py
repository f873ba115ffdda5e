"""Swiss: a few rounds, each among entrants with similar points who have not yet met."""

import math
from collections.abc import Sequence, Set
from itertools import combinations, groupby, product

from .format import Format, PlannedMatch
from .records import Record
from .seating import Seating, rotated
from .tie_breaks import buchholz, sonneborn_berger

BYE = -1
# Matching costs the cube of the number of entrants, so first try partners within this many places.
NEARBY = 12


def round_count(setup: Format) -> int:
    """By default, enough rounds for one entrant to be left unbeaten."""
    return setup.rounds or max(1, (setup.entrants - 1).bit_length())


class SwissFormat(Format):
    def most_matches(self) -> int:
        tables = self.entrants // 2 if self.table_size == 2 else math.ceil(self.entrants / self.table_size)
        return tables * round_count(self) * self.matches_per_pairing

    def next_stage(self, records: Sequence[Record], last_round: int, withdrawn: Set[int]) -> list[PlannedMatch]:
        number = last_round + 1
        entrants = _in_pairing_order([e for e in range(self.entrants) if e not in withdrawn], records, self)
        if number > round_count(self) or len(entrants) < 2:
            return []
        tables = _pairs(entrants, records) if self.table_size == 2 else _tables(entrants, records, self.table_size)
        seating = Seating(records, salt=number)
        seated = [seating.arrange(table) for table in tables]
        return [
            PlannedMatch(number, table, leg, rotated(seats, leg))
            for leg in range(1, self.matches_per_pairing + 1)
            for table, seats in enumerate(seated, 1)
            if leg == 1 or len(seats) > 1
        ]

    def tie_breaks(self, records: Sequence[Record]) -> list[dict[str, float]]:
        return [
            {
                "points": record.points,
                "buchholz": buchholz(entrant, records, self.matches_per_pairing),
                "sonneborn_berger": sonneborn_berger(entrant, records),
                "wins": record.wins,
            }
            for entrant, record in enumerate(records)
        ]


def _in_pairing_order(entrants: list[int], records: Sequence[Record], setup: Format) -> list[int]:
    """By points. Those with equal points are interleaved by seed, so that the top half meets the bottom half."""
    order: list[int] = []
    for _, tied in groupby(sorted(entrants, key=lambda e: -records[e].parts), key=lambda e: records[e].parts):
        group = list(tied)
        tables = max(1, len(group) // setup.table_size)
        whole = tables * setup.table_size
        order += [entrant for table in range(tables) for entrant in group[table:whole:tables]] + group[whole:]
    return order


def _pairs(entrants: list[int], records: Sequence[Record]) -> list[list[int]]:
    pairs = _best_matching(entrants, records, reach=NEARBY)
    repeats = any(records[one].versus(other).met for one, other in pairs)
    if repeats or 2 * len(pairs) < len(entrants):
        pairs = _best_matching(entrants, records, reach=len(entrants))
    pairs.sort(key=lambda pair: (pair[1] == BYE, entrants.index(pair[0])))
    return [[one] if other == BYE else [one, other] for one, other in pairs]


def _best_matching(entrants: list[int], records: Sequence[Record], reach: int) -> list[tuple[int, int]]:
    """The fewest repeats; then the closest points; then the closest places. The bye counts as last of all."""
    import networkx  # 20 MB, which only a process that pairs a Swiss round should pay

    top, bottom = records[entrants[0]].parts, records[entrants[-1]].parts
    per_gap = len(entrants) ** 2
    per_repeat = per_gap * len(entrants) * ((top - bottom) ** 2 + 1)
    graph = networkx.Graph()
    for place, one in enumerate(entrants):
        for distance, other in enumerate(entrants[place + 1 : place + 1 + reach], 1):
            gap = records[one].parts - records[other].parts
            graph.add_edge(one, other, weight=records[one].versus(other).met * per_repeat + gap**2 * per_gap + distance)
    if len(entrants) % 2:
        fewest = min(records[entrant].byes for entrant in entrants)
        for place, one in enumerate(entrants):
            if records[one].byes == fewest:
                graph.add_edge(one, BYE, weight=(records[one].parts - bottom) ** 2 * per_gap + len(entrants) - place)
    places = {entrant: place for place, entrant in enumerate([*entrants, BYE])}
    return [(a, b) if places[a] < places[b] else (b, a) for a, b in networkx.min_weight_matching(graph)]


def _tables(entrants: list[int], records: Sequence[Record], size: int) -> list[list[int]]:
    """Splits the entrants into even tables, then swaps entrants, nearest tables first, while it saves repeats."""
    count = math.ceil(len(entrants) / size)
    tables = [entrants[len(entrants) * table // count : len(entrants) * (table + 1) // count] for table in range(count)]
    nearest_first = sorted(combinations(range(count), 2), key=lambda pair: pair[1] - pair[0])
    met = [{other: meetings.met for other, meetings in record.against.items()} for record in records]
    while sum(_swap(tables[upper], tables[lower], met) for upper, lower in nearest_first):
        pass
    return tables


def _swap(upper: list[int], lower: list[int], met: list[dict[int, int]]) -> bool:
    def repeats(entrant: int, table: list[int]) -> int:
        return sum(met[entrant].get(other, 0) for other in table)

    saved = {one: repeats(one, upper) - repeats(one, lower) for one in upper}
    saved |= {one: repeats(one, lower) - repeats(one, upper) for one in lower}
    for down, up in product(reversed(upper), lower):
        if saved[down] + saved[up] + 2 * met[down].get(up, 0) > 0:
            upper[upper.index(down)], lower[lower.index(up)] = up, down
            return True
    return False
