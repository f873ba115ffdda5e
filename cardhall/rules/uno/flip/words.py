"""What UNO Flip adds in words."""

from collections.abc import Iterator, Sequence

from cardhall.rules.events import Event
from cardhall.rules.game import View
from cardhall.rules.words import Line, Position

from ..words import UnoWords


class UnoFlipWords(UnoWords):
    sentences = {**UnoWords.sentences, "flipped": "Everything flipped to the {side} side, showing {top}."}
    own_rules = (
        "Every card has a light face and a dark face, and each round starts on the light side. A Flip turns over every "
        "hand and both piles, so the card that was at the bottom of the discards shows, and sets the colour. It has no "
        "other effect, but if it is a wild, the player of the Flip names the colour (`color teal`). You see the backs "
        "of the other hands and of the draw pile's top card, and never your own. Hands score by the side in play.",
    )

    def describe(self, position: Position) -> Iterator[str]:
        yield f"The {position.view['side']} side is in play."
        if back := position.view["draw_back"]:
            yield f"The back of the next card to draw is {self.spoken(back)}."
        yield from super().describe(position)

    def about_seat(self, view: View, seat: int) -> list[str]:
        backs = view["backs"][seat]
        return [f"their backs are {', '.join(map(self.spoken, backs))}"] if backs else []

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
