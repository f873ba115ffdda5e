"""Flip's view as a vector."""

from ..game import Game, View
from ..observer import Observer, Vector
from ..options import Options
from .cards import NAMES
from .tracker import FlipTracker

CARDS_AHEAD = 4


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

    def memory(self, tracker: FlipTracker) -> list[float]:
        """How many of each card are unplaced, then the next few cards of each deck where they are known."""
        unseen = tracker.unseen()
        memory = [float(unseen[name]) for name in NAMES]
        for seat in (tracker.seat, 1 - tracker.seat):
            for cards in [*tracker.deck(seat), *[frozenset[str]()] * CARDS_AHEAD][:CARDS_AHEAD]:
                memory += [float(len(cards) == 1 and name in cards) for name in NAMES]
        return memory
