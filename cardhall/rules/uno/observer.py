"""The view of an UNO game as a vector."""

from collections import Counter

from ..game import View
from ..matching import bits
from ..observer import Observer, Vector
from ..options import Options
from .cards import Side
from .game import Uno
from .tracker import UnoTracker


class UnoObserver(Observer):
    def __init__(self, game: type[Uno], seats: int, options: Options) -> None:
        super().__init__(game, seats, options)
        self.sides = game.sides
        self.faces = sorted(game.faces)
        self.hand = self.reserve_each(self.faces)
        self.top = self.reserve_each(self.faces)
        self.color = self.reserve_each(color for side in game.sides for color in side.colors)
        self.phase = self.reserve_each(("play", "drawn", "color", "challenge", "keep"))
        self.current, self.dealer, self.exposed, self.counts, self.scores = (self.reserve(seats) for _ in range(5))
        self.goes_left, self.draw_count, self.discard_count = (self.reserve() for _ in range(3))
        if options["stacking"] != "none":
            self.phase["stack"], self.pending = self.reserve(), self.reserve()

    def fill(self, vector: Vector, seat: int, view: View) -> None:
        seats, hand = self.seats, self.hand
        for face in view["hand"]:
            vector[hand[face]] += 1
        vector[self.top[view["top"]]] = 1
        if view["color"]:
            vector[self.color[view["color"]]] = 1
        vector[self.phase[view["phase"]]] = 1
        vector[self.current + (view["current"] - seat) % seats] = 1
        vector[self.dealer + (view["dealer"] - seat) % seats] = 1
        if view["exposed"] is not None:
            vector[self.exposed + (view["exposed"] - seat) % seats] = 1
        for other in range(seats):
            step = (other - seat) % seats
            vector[self.counts + step] = view["counts"][other]
            vector[self.scores + step] = view["scores"][other]
        vector[self.goes_left] = view["direction"] == 1
        vector[self.draw_count] = view["draw_count"]
        vector[self.discard_count] = view["discard_count"]
        if "pending" in view:
            vector[self.pending] = view["pending"]

    def memory(self, tracker: UnoTracker) -> list[float]:
        """How many of each face to expect: in the discard pile, in the next card drawn, and in each other hand.

        With two sides, the other side of the seat's own hand follows.
        """
        draw_pile, discard, *hands = tracker.masks()
        place = int(tracker.view.get("side") == "dark")
        others = [hands[(tracker.seat + step) % self.seats] for step in range(1, self.seats)]
        counts = [self._expected(pile, self.sides[place]) for pile in (discard, draw_pile[-1:], *others)]
        if len(self.sides) > 1:
            counts.append(self._expected(hands[tracker.seat], self.sides[place - 1]))
        return [count for by_face in counts for count in by_face]

    def _expected(self, masks: list[int], side: Side) -> list[float]:
        """Each candidate for a card is taken to be as likely as the others."""
        counts = dict.fromkeys(self.faces, 0.0)
        for mask, alike in Counter(masks).items():
            share = alike / mask.bit_count()
            for card in bits(mask):
                counts[side.names[card]] += share
        return list(counts.values())
