"""Flip in words."""

from collections.abc import Iterator, Sequence
from typing import Final

from ..events import Event
from ..game import View
from ..options import Options
from ..words import Line, Piece, Position, Words
from .cards import CARDS

_SUITS: Final = {"c": ("♣", "grey3"), "d": ("♦", "red3"), "h": ("♥", "red3"), "s": ("♠", "grey3")}
_SUIT_NAMES: Final = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_RANKS: Final = {"a": "ace", "j": "jack", "q": "queen", "k": "king"}
_PILES: Final = ("left", "right")

_RULES: Final = """\
Two players race to get rid of their cards, with two ordinary packs and four jokers. Each has a deck of 54, with four \
of its cards face up as a row. Each turns up one more to start the two piles. The first with no row and no deck wins. \
Your score is the number of cards that you have left, so lower is better.

Play a card from your row on either pile, if it is one rank above or below the top card. `play 7h 0` puts the 7 of \
hearts on pile 0, the left one, and pile 1 is the right one. Suits don't matter, and the ace joins the king to the 2. \
A joker goes on anything, and anything goes on a joker. Your deck refills your row.

While the two top cards have the same {identical}, or are both jokers, either player may call `flip`. The other \
player puts both piles under their deck, and each turns up a new card.

When no one can move, both rows go under their decks and new ones are turned up. If neither deck has a card that \
fits, each player turns up a card on their own pile instead. If that empties both players, it is a draw.

{pace}

After {max_moves} moves the match stops, and the player with fewer cards wins."""

_PACES: Final = {
    "live": "There are no turns. An action counts as soon as it arrives.",
    "beats": (
        "Play goes in beats. Everyone who can move chooses unseen, and then both choices are carried out. A call of "
        "Flip goes first, and the other choice is dropped. Otherwise the order is drawn by lot, and if the second card "
        "no longer fits, it stays in its row."
    ),
}


class FlipWords(Words):
    sentences = {
        "laid": "{seat} turned up the {card}.",
        "missed": "{seat} came too late with the {card}.",
        "row_swapped": "No one could move, so both rows were changed.",
    }

    def rules(self, options: Options) -> Iterator[str]:
        identical = "rank" if options["identical"] == "rank" else "rank and suit"
        yield _RULES.format(identical=identical, pace=_PACES[options["pace"]], max_moves=options["max_moves"])

    def describe(self, position: Position) -> Iterator[str]:
        own, view, _, names = position
        for pile, side in enumerate(_PILES):
            top, count = self.spoken(view["tops"][pile]), view["pile_counts"][pile]
            yield f"Pile {pile}, on the {side}, shows the {top}. Cards in it: {count}."
        for seat, whose in ((1 - own, f"{names[1 - own]}'s"), (own, "Your")):
            row = ", ".join(map(self.spoken, view["rows"][seat])) or "empty"
            yield f"{whose} row: {row}. Cards in the deck: {view['deck_counts'][seat]}."

    def meaning(self, action: str, position: Position) -> str:
        if action == "flip":
            return f"Make {position.names[1 - position.seat]} take both piles."
        _, face, pile = action.split()
        return f"Play the {self.spoken(face)} on the {self.spoken(position.view['tops'][int(pile)])}."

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
