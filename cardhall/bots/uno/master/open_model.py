"""A two-seat round of UNO Flip with every card known, cut down for search.

It differs from the engine in three ways. Nobody forgets to call UNO or bluffs a wild draw. A Wild Draw Color costs
its mean of four cards, or a search would name the colour by cards that no seat can see. And an empty draw pile is
followed by the discards, unshuffled.
"""

from collections.abc import Sequence
from typing import Final

from cardhall.rules.uno.cards import UNTIL_COLOR
from cardhall.rules.uno.flip.game import DARK, LIGHT
from cardhall.rules.uno.game import Uno

from .cards import DRAW, SKIP, SPECIAL, WILD_DRAW, Masks, cards_in, mask_of

SIDES: Final = (Masks(LIGHT), Masks(DARK))
MEAN_TO_COLOR: Final = 4
# What drawing or passing by choice must gain, for each card held. Or two masters would hoard for hundreds of moves.
RELUCTANCE: Final = 0.002

# The mover's hand, the other hand, the side in play, the colour in force, the cards other than wilds that can be
# played, the bottom discard (which a Flip turns up), and how many cards have been drawn on this side and on the other.
Position = tuple[int, int, int, int, int, int, int, int]
# Whether it begins with a draw, the card played (None for a pass), what it loses for drawing or passing by choice,
# 1 if the same seat moves next or else -1, and the position for the seat that does.
Move = tuple[bool, int | None, float, int, Position]
# For each side, the cards in the order that they would be drawn.
Piles = Sequence[Sequence[int]]

_PENALTIES: Final = [
    [MEAN_TO_COLOR if face.penalty == UNTIL_COLOR else face.penalty for face in masks.side.faces] for masks in SIDES
]
_ENOUGH_TO_DRAW: Final = bytes(LIGHT.deck)


def position_of(game: Uno) -> Position:
    """Of a game in phase `play`."""
    assert game.color is not None
    side, seat = int(game.side is DARK), game.current
    color, matching = game.side.colors.index(game.color), SIDES[side].matching(game.color, game.kind)
    return mask_of(game.hands[seat]), mask_of(game.hands[1 - seat]), side, color, matching, game.discard[0], 0, 0


def piles_of(game: Uno) -> Piles:
    spare = game.discard[:-1] + _ENOUGH_TO_DRAW
    ahead, behind = game.draw_pile[::-1] + spare, game.draw_pile + spare
    return (behind, ahead) if game.side is DARK else (ahead, behind)


def moves(position: Position, piles: Piles) -> list[Move]:
    """A draw is one move with what follows it, and so is a Flip with the colour that it lets the seat name."""
    mine, theirs, side, color, matching, bottom, drawn, behind = position
    playable, reluctance = matching | SIDES[side].wilds, RELUCTANCE * mine.bit_count()
    plays: list[Move] = []
    for card in cards_in(mine & playable):
        plays += _plays(False, card, 0.0, position, piles)
    card, cost = piles[side][drawn], reluctance * bool(plays)
    draws = _plays(True, card, cost, position, piles) if playable >> card & 1 else []
    passed = theirs, mine | 1 << card, side, color, matching, bottom, drawn + 1, behind
    return [*plays, *draws, (True, None, cost + reluctance * bool(draws), -1, passed)]


def _plays(drew: bool, card: int, cost: float, position: Position, piles: Piles) -> list[Move]:
    """Each honest way to play a card, from the hand or straight from the draw pile."""
    mine, theirs, side, color, _, bottom, drawn, behind = position
    mine, drawn = (mine, drawn + 1) if drew else (mine & ~(1 << card), drawn)
    role, top = SIDES[side].role[card], card
    if role == WILD_DRAW and mine & SIDES[side].of_color[color]:
        return []
    if penalty := _PENALTIES[side][card]:
        theirs |= mask_of(piles[side][drawn : drawn + penalty])
        drawn += penalty
    elif role == SPECIAL:
        side, top, bottom, drawn, behind = 1 - side, bottom, card, behind, drawn
    sign, mover, other = (1, mine, theirs) if role in (DRAW, SKIP, WILD_DRAW) else (-1, theirs, mine)
    masks = SIDES[side]
    # A wild on top may be given any colour.
    colors = enumerate(masks.of_color) if masks.color[top] < 0 else [(masks.color[top], masks.matches[top])]
    return [
        (drew, card, cost, sign, (mover, other, side, color, matching, bottom, drawn, behind))
        for color, matching in colors
    ]
