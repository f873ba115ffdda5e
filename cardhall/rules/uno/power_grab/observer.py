"""What UNO Power Grab adds to the vector: who holds each tower."""

from cardhall.rules.game import View
from cardhall.rules.observer import Vector
from cardhall.rules.options import Options

from ..actions import TOWERS
from ..game import Uno
from ..observer import UnoObserver


class PowerGrabObserver(UnoObserver):
    def __init__(self, game: type[Uno], seats: int, options: Options) -> None:
        super().__init__(game, seats, options)
        self.towers = {tower: self.reserve(seats) for tower in TOWERS}

    def fill(self, vector: Vector, seat: int, view: View) -> None:
        super().fill(vector, seat, view)
        for tower, holder in view["towers"].items():
            if holder is not None:
                vector[self.towers[tower] + (holder - seat) % self.seats] = 1
