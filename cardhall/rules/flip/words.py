"""Flip in words."""

from collections.abc import Iterator, Sequence
from typing import Final

from ..events import Event
from ..game import View
from ..words import Line, Piece, Words
from .cards import CARDS

_SUITS: Final = {"c": ("♣", "grey3"), "d": ("♦", "red3"), "h": ("♥", "red3"), "s": ("♠", "grey3")}
_SUIT_NAMES: Final = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_RANKS: Final = {"a": "ace", "j": "jack", "q": "queen", "k": "king"}
_PILES: Final = ("left", "right")


class FlipWords(Words):
    sentences = {
        "laid": "{seat} turned up the {card}.",
        "missed": "{seat} came too late with the {card}.",
        "row_swapped": "No one could move, so both rows were changed.",
    }

    def worth_telling(self, events: Sequence[Event]) -> Sequence[Event]:
        repeats = [place for place, event in enumerate(events) if event["type"] == "row_swapped"][1:]
        return [event for place, event in enumerate(events) if place not in repeats]

    def sentence(self, event: Event) -> str | None:
        match event["type"]:
            case "placed":
                return f"{{seat}} played the {{card}} on the {_PILES[event['pile']]}."
            case "flip_called":
                return f"{{seat}} called Flip, and {{target}} took {len(event['cards'])} cards."
        return super().sentence(event)

    def spoken(self, face: str) -> str:
        return face if face == "joker" else f"{_RANKS.get(face[0], face[:-1])} of {_SUIT_NAMES[face[-1]]}"

    def card(self, face: str) -> Piece:
        if face == "joker":
            return " joker ", "dark_magenta on grey93"
        if face not in CARDS:
            return face
        suit, ink = _SUITS[face[-1]]
        return f" {face[:-1].upper()}{suit} ", f"{ink} on grey93"

    def table(self, view: View, names: Sequence[str], own: int) -> Iterator[Line]:
        width = max(map(len, names))

        def row(seat: int) -> Line:
            left = (f"   {view['deck_counts'][seat]} in the deck", "dim")
            return [f"{names[seat]:{width}}  ", *self.cards(view["rows"][seat]), left]

        tops = view["tops"]
        yield row(1 - own)
        yield [f"\n{'':{width}}  pile 0 ", self.card(tops[0]), "   pile 1 ", self.card(tops[1]), "\n"]
        yield row(own)
