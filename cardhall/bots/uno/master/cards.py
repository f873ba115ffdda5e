"""Sets of cards as masks, with a bit for each card of the deck, and what a round's result is worth."""

from collections.abc import Iterable
from typing import Final

from cardhall.rules.uno.cards import Face, Side

# What a card does at a table of two, where a Reverse is a Skip. A Grab-2-Towers counts with the Flips.
NUMBER, DRAW, SKIP, SPECIAL, WILD, WILD_DRAW = ROLES = range(6)

IDLE: Final = ("draw", "pass")
_FOR_WINNING: Final = 0.5


def _role(face: Face) -> int:
    if face.penalty:
        return DRAW if face.color else WILD_DRAW
    if face.kind in ("flip", "grab-two"):
        return SPECIAL
    return NUMBER if face.is_number else SKIP if face.color else WILD


class Masks:
    """One side of a deck. Lists are by card, unless they say otherwise, and a colour is its place in `side.colors`."""

    def __init__(self, side: Side) -> None:
        self.side, faces = side, side.faces
        self.role = [_role(face) for face in faces]
        self.color = [side.colors.index(face.color) if face.color else -1 for face in faces]
        self.points = [face.points for face in faces]
        self.of_role = [mask_of(card for card in side.deck if self.role[card] == role) for role in ROLES]
        self.of_color = [side.masks[color] for color in side.colors]
        self.wilds = side.masks[None]
        self.go_again = self.of_role[DRAW] | self.of_role[SKIP]
        # The cards that go on a card, other than wilds.
        self.matches = [side.masks[face.color] | side.masks[face.kind] if face.color else 0 for face in faces]

    def matching(self, color: str | None, kind: str | None) -> int:
        """The cards that can be played, other than wilds."""
        return self.side.playable(color, kind) & ~self.wilds


def mask_of(cards: Iterable[int]) -> int:
    return sum([1 << card for card in cards])


def cards_in(mask: int) -> list[int]:
    cards = []
    while mask:
        cards.append(card := mask.bit_length() - 1)
        mask ^= 1 << card
    return cards


def payoff(points: float, big_win: int) -> float:
    """What winning a round is worth, up to 1. Half is for the win and half for its points, since matches need both."""
    return _FOR_WINNING + (1 - _FOR_WINNING) * min(1, points / big_win)
