"""Flip in a terminal."""

from collections.abc import Iterator, Sequence
from typing import Final

from ..game import View
from ..words import Line, Piece, Words
from .cards import CARDS

_SUITS: Final = {"c": ("♣", "grey3"), "d": ("♦", "red3"), "h": ("♥", "red3"), "s": ("♠", "grey3")}


class FlipWords(Words):
    sentences = {
        "laid": "{seat} lays {card}",
        "placed": "{seat} plays {card} on pile {pile}.",
        "missed": "{seat} is too late with {card} on pile {pile}.",
        "flip_called": "{seat} calls Flip! {target} takes both piles.",
        "row_swapped": "No one can play, so {seat} turns up a new row.",
    }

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
