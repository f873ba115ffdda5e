"""Who sits where."""

import random
from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from .records import Record


def rotated(seats: tuple[int, ...], leg: int) -> tuple[int, ...]:
    """Everyone moves on a seat each leg, from 1. After a full turn the order reverses, to vary who attacks whom."""
    turns, shift = divmod(leg - 1, len(seats))
    order = seats[:1] + seats[:0:-1] if turns % 2 else seats
    return order[shift:] + order[:shift]


class Seating:
    """Seats one table after another, each entrant where it has sat least."""

    def __init__(self, records: Sequence[Record], salt: int = 0) -> None:
        self.times = [Counter(dict(enumerate(record.times_in_seat))) for record in records]
        self.rng = random.Random(salt)

    def arrange(self, table: Sequence[int]) -> tuple[int, ...]:
        seats = self.rng.sample(table, len(table))  # so that neighbours vary too
        improved = True
        while improved:
            improved = False
            for here, there in combinations(range(len(seats)), 2):
                one, other = self.times[seats[here]], self.times[seats[there]]
                if one[there] + other[here] < one[here] + other[there]:
                    seats[here], seats[there] = seats[there], seats[here]
                    improved = True
        for seat, entrant in enumerate(seats):
            self.times[entrant][seat] += 1
        return tuple(seats)
