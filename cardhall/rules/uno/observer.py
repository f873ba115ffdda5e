"""The view of an UNO game as a vector."""

from ..game import View
from ..observer import Observer, Vector
from ..options import Options
from .game import Uno


class UnoObserver(Observer):
    def __init__(self, game: type[Uno], seats: int, options: Options) -> None:
        super().__init__(game, seats, options)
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
