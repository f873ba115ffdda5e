"""What UNO Flip adds in words."""

from collections.abc import Sequence

from cardhall.rules.events import Event
from cardhall.rules.game import View
from cardhall.rules.words import Line

from ..words import UnoWords


class UnoFlipWords(UnoWords):
    sentences = {**UnoWords.sentences, "flipped": "Everything flipped to the {side} side, showing {top}."}

    def worth_telling(self, events: Sequence[Event]) -> Sequence[Event]:
        if any(event["type"] == "played" and event["face"].endswith("skip-everyone") for event in events):
            return [event for event in events if event["type"] != "skipped"]
        return super().worth_telling(events)

    def beside_seat(self, view: View, seat: int) -> Line:
        backs = view["backs"][seat]
        return [("\n    backs ", "dim"), *self.cards(backs)] if backs and "hands" not in view else []

    def open_hand(self, view: View, seat: int) -> Line:
        """Each card as its face in play, a slash and its back."""
        line: Line = []
        for face, back in sorted(zip(view["hands"][seat], view["backs"][seat], strict=True)):
            line += ["  ", *self.cards([face]), "/", *self.cards([back])]
        return line[1:]

    def middle(self, view: View) -> Line:
        line = super().middle(view)
        return [*line, (", the next backed ", "dim"), self.card(view["draw_back"])] if view["draw_back"] else line
