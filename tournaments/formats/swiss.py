"""Swiss: a few rounds, each among entrants with like points who have not yet met."""

import math
from collections.abc import Sequence
from itertools import combinations, groupby, product

from .format import Fixture, Plan, Progress
from .records import Record
from .seating import Seating, rotated
from .tie_breaks import buchholz, sonneborn_berger

BYE = -1
# Matching a whole field costs the cube of its size, so first try partners within this many places.
NEARBY = 12


def round_count(plan: Plan) -> int:
    """By default, enough rounds for one entrant to be left unbeaten."""
    return plan.rounds or max(1, (plan.entrants - 1).bit_length())


def most_matches(plan: Plan) -> int:
    tables = plan.entrants // 2 if plan.table_size == 2 else math.ceil(plan.entrants / plan.table_size)
    return tables * round_count(plan) * plan.matches_per_pairing


def next_wave(plan: Plan, progress: Progress) -> list[Fixture]:
    records, number = progress.records, progress.round + 1
    field = _in_pairing_order([e for e in range(plan.entrants) if e not in progress.withdrawn], records, plan)
    if number > round_count(plan) or len(field) < 2:
        return []
    tables = _pairs(field, records) if plan.table_size == 2 else _tables(field, records, plan.table_size)
    seating = Seating(records, salt=number)
    seated = [seating.arrange(table) for table in tables]
    return [
        Fixture(number, table, leg, rotated(seats, leg))
        for leg in range(1, plan.matches_per_pairing + 1)
        for table, seats in enumerate(seated, 1)
        if leg == 1 or len(seats) > 1
    ]


def tie_breaks(plan: Plan, records: Sequence[Record]) -> list[dict[str, float]]:
    return [
        {
            "points": record.points,
            "buchholz": buchholz(entrant, records, plan.matches_per_pairing),
            "sonneborn_berger": sonneborn_berger(entrant, records),
            "wins": record.wins,
        }
        for entrant, record in enumerate(records)
    ]


def _in_pairing_order(field: list[int], records: Sequence[Record], plan: Plan) -> list[int]:
    """By points. Those with equal points are dealt out by seed, so that the top half meets the bottom half."""
    order: list[int] = []
    for _, tied in groupby(sorted(field, key=lambda e: -records[e].parts), key=lambda e: records[e].parts):
        group = list(tied)
        tables = max(1, len(group) // plan.table_size)
        whole = tables * plan.table_size
        order += [entrant for table in range(tables) for entrant in group[table:whole:tables]] + group[whole:]
    return order


def _pairs(field: list[int], records: Sequence[Record]) -> list[list[int]]:
    pairs = _best_matching(field, records, reach=NEARBY)
    repeats = any(records[one].versus(other).met for one, other in pairs)
    if repeats or 2 * len(pairs) < len(field):
        pairs = _best_matching(field, records, reach=len(field))
    pairs.sort(key=lambda pair: (pair[1] == BYE, field.index(pair[0])))
    return [[one] if other == BYE else [one, other] for one, other in pairs]


def _best_matching(field: list[int], records: Sequence[Record], reach: int) -> list[tuple[int, int]]:
    """The fewest repeats; then the closest points; then the closest places. The bye counts as last of all."""
    import networkx  # 20 MB, which only a process that pairs a Swiss round should pay

    top, bottom = records[field[0]].parts, records[field[-1]].parts
    per_gap = len(field) ** 2
    per_repeat = per_gap * len(field) * ((top - bottom) ** 2 + 1)
    graph = networkx.Graph()
    for place, one in enumerate(field):
        for distance, other in enumerate(field[place + 1 : place + 1 + reach], 1):
            gap = records[one].parts - records[other].parts
            graph.add_edge(one, other, weight=records[one].versus(other).met * per_repeat + gap**2 * per_gap + distance)
    if len(field) % 2:
        fewest = min(records[entrant].byes for entrant in field)
        for place, one in enumerate(field):
            if records[one].byes == fewest:
                graph.add_edge(one, BYE, weight=(records[one].parts - bottom) ** 2 * per_gap + len(field) - place)
    places = {entrant: place for place, entrant in enumerate([*field, BYE])}
    return [(a, b) if places[a] < places[b] else (b, a) for a, b in networkx.min_weight_matching(graph)]


def _tables(field: list[int], records: Sequence[Record], size: int) -> list[list[int]]:
    """Cuts the field into even tables, then swaps entrants, nearest tables first, while it saves repeats."""
    count = math.ceil(len(field) / size)
    tables = [field[len(field) * table // count : len(field) * (table + 1) // count] for table in range(count)]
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
