"""A `draw` goes on until a card is playable."""

from cardhall.rules.events import Event
from cardhall.rules.options import Option

from ..cards import NO_LIMIT
from ..game import HouseRule


class DrawUntilPlayable(HouseRule):
    __slots__ = ()

    option = Option(
        "draw_until_playable",
        False,
        "Keep drawing until you get a card that you can play.",
        label="Draw until you can play",
        house_rule=True,
    )

    def _draw_for_turn(self, seat: int, events: list[Event]) -> int:
        return self._draw(seat, NO_LIMIT, "turn", events, until=self.fits)
