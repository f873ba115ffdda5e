"""What UNO Flip adds to the vector: the side in play, and the backs on show."""

from cardhall.rules.game import View
from cardhall.rules.observer import Vector
from cardhall.rules.options import Options

from ..game import Uno
from ..observer import UnoObserver


class UnoFlipObserver(UnoObserver):
    def __init__(self, game: type[Uno], seats: int, options: Options) -> None:
        super().__init__(game, seats, options)
        self.dark = self.reserve()
        self.draw_back = self.reserve_each(self.faces)
        self.backs = [self.reserve_each(self.faces) for _ in range(1, seats)]

    def fill(self, vector: Vector, seat: int, view: View) -> None:
        super().fill(vector, seat, view)
        vector[self.dark] = view["side"] == "dark"
        if view["draw_back"]:
            vector[self.draw_back[view["draw_back"]]] = 1
        for other, places in enumerate(self.backs, start=seat + 1):
            for back in view["backs"][other % self.seats]:
                vector[places[back]] += 1
