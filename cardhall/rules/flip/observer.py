"""Flip's view as a vector."""

from ..game import Game, View
from ..observer import Observer, Vector
from ..options import Options
from .cards import NAMES


class FlipObserver(Observer):
    def __init__(self, game: type[Game], seats: int, options: Options) -> None:
        super().__init__(game, seats, options)
        self.rows = [self.reserve_each(NAMES) for _ in range(2)]
        self.tops = [self.reserve_each(NAMES) for _ in range(2)]
        self.pile_counts, self.deck_counts = self.reserve(2), self.reserve(2)

    def fill(self, vector: Vector, seat: int, view: View) -> None:
        for step, other in enumerate((seat, 1 - seat)):
            row = self.rows[step]
            for card in view["rows"][other]:
                vector[row[card]] += 1
            vector[self.deck_counts + step] = view["deck_counts"][other]
        for pile in (0, 1):
            vector[self.tops[pile][view["tops"][pile]]] = 1
            vector[self.pile_counts + pile] = view["pile_counts"][pile]
