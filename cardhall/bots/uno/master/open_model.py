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

from .cards import DRAW, NUMBER, SKIP, SPECIAL, WILD, Masks, cards_in, mask_of

SIDES: Final = (Masks(LIGHT), Masks(DARK))
MEAN_TO_COLOR: Final = 4
# What drawing or passing by choice must gain, for each card held. Or two masters would hoard for hundreds of moves.
RELUCTANCE: Final = 0.002

# The mover's hand, the other hand, the side in play, the colour in force, the cards other than wilds that can be
# played, the bottom discard (which a Flip turns up), and how many cards have been drawn on this side and on the other.
Position = tuple[int, int, int, int, int, int, int, int]
# The engine's actions, 1 if the same seat moves next or else -1, and the position for the seat that does.
Move = tuple[tuple[str, ...], int, Position]
# For each side, the cards in the order that they would be drawn.
Piles = Sequence[Sequence[int]]

_PLAYS: Final = [[f"play {name}" for name in masks.side.names] for masks in SIDES]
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
    mine, theirs, side, color, matching, bottom, drawn, drawn_behind = position
    playable = matching | SIDES[side].wilds
    found: list[Move] = []
    for card in cards_in(mine & playable):
        _add_plays(found, (), card, mine & ~(1 << card), drawn, position, piles)
    card = piles[side][drawn]
    if playable >> card & 1:
        _add_plays(found, ("draw",), card, mine, drawn + 1, position, piles)
    passed = theirs, mine | 1 << card, side, color, matching, bottom, drawn + 1, drawn_behind
    found.append((("draw", "pass"), -1, passed))
    return found


def reluctance(position: Position, choices: Sequence[Move]) -> list[float]:
    """What each of a position's moves loses for drawing when it could play, and for passing when it could."""
    costs, cost = [0.0] * len(choices), RELUCTANCE * position[0].bit_count()
    draw = cost * (choices[0][0][0] != "draw")
    place = len(choices) - 2
    while place >= 0 and choices[place][0][0] == "draw":
        costs[place] = draw
        place -= 1
    costs[-1] = draw + cost * (place < len(choices) - 2)
    return costs


def _add_plays(
    found: list[Move], before: tuple[str, ...], card: int, mine: int, drawn: int, position: Position, piles: Piles
) -> None:
    """Add each way to play a card that leaves the hand `mine`."""
    _, theirs, side, color, _, bottom, _, behind = position
    masks, play = SIDES[side], _PLAYS[side][card]
    role = masks.role[card]
    if penalty := _PENALTIES[side][card]:
        theirs |= mask_of(piles[side][drawn : drawn + penalty])
        drawn += penalty
    if role == NUMBER:
        after = theirs, mine, side, masks.color[card], masks.matches[card], bottom, drawn, behind
        found.append(((*before, play), -1, after))
    elif role in (DRAW, SKIP):
        after = mine, theirs, side, masks.color[card], masks.matches[card], bottom, drawn, behind
        found.append(((*before, play), 1, after))
    elif role == SPECIAL:
        turned = SIDES[1 - side]
        if turned.color[bottom] >= 0:
            after = theirs, mine, 1 - side, turned.color[bottom], turned.matches[bottom], card, behind, drawn
            found.append(((*before, play), -1, after))
            return
        for named, name in enumerate(turned.side.colors):
            after = theirs, mine, 1 - side, named, turned.of_color[named], card, behind, drawn
            found.append(((*before, play, f"color {name}"), -1, after))
    elif role == WILD:
        for named, name in enumerate(masks.side.colors):
            after = theirs, mine, side, named, masks.of_color[named], bottom, drawn, behind
            found.append(((*before, f"{play} {name}"), -1, after))
    elif not mine & masks.of_color[color]:
        for named, name in enumerate(masks.side.colors):
            after = mine, theirs, side, named, masks.of_color[named], bottom, drawn, behind
            found.append(((*before, f"{play} {name}", "accept"), 1, after))
