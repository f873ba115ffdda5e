"""What UNO Flip adds in a terminal."""

from cardhall.rules.game import View
from cardhall.rules.words import Line

from ..words import UnoWords


class UnoFlipWords(UnoWords):
    sentences = {
        **UnoWords.sentences,
        "flipped": "Everything turns to the {side} side, showing {top}",
    }

    def beside_seat(self, view: View, seat: int) -> Line:
        backs = view["backs"][seat]
        return [("\n    backs ", "dim"), *self.cards(backs)] if backs else []

    def middle(self, view: View) -> Line:
        line = super().middle(view)
        return [*line, (", the next backed ", "dim"), self.card(view["draw_back"])] if view["draw_back"] else line
