"""When to challenge a wild draw, and how likely the other seat is to, from how it has played so far."""

from collections.abc import Sequence
from typing import Final

from cardhall.rules import Event
from cardhall.rules.uno.game import Uno

from ..tactician import SUSPECT_HAND
from ..tells import guilt_rate

# A wrong challenge costs two cards. A right one saves the penalty and the turn, and passes the penalty back.
_GUILT_TO_CHALLENGE: Final = 0.25
# How readily a stranger bluffs. A long hand is likely to be challenged, so few bluff with one.
_BLUFFS_WHEN_SHORT: Final = 0.3
_BLUFFS_WHEN_LONG: Final = 0.05


def is_guilty(game: Uno) -> bool:
    """Whether the wild draw that is open to a challenge was a bluff."""
    assert game.wild_draw is not None
    color, held = game.wild_draw
    hand = game.hands[(game.current - game.direction) % game.seats]
    return any(game.side.faces[card].color == color for card in hand[:held])


def bluff_rate(game: Uno, events: Sequence[Event]) -> float:
    """How likely the player of the wild draw is to play one with the colour in hand, against without it."""
    player = (game.current - game.direction) % game.seats
    prior = _BLUFFS_WHEN_LONG if len(game.hands[player]) >= SUSPECT_HAND else _BLUFFS_WHEN_SHORT
    return guilt_rate(player, events, prior)


def should_challenge(holds_color: float, seat: int, events: Sequence[Event]) -> bool:
    """`holds_color` is the chance that the seat had the colour in force, before its play is taken as evidence."""
    guilty = holds_color * guilt_rate(seat, events)
    return guilty > _GUILT_TO_CHALLENGE * (guilty + 1 - holds_color)


def challenge_rate(seat: int, events: Sequence[Event]) -> float:
    """The chance that a seat challenges the next wild draw. Its latest answers count most."""
    rate = 0.6
    for event in events:
        if event["type"] in ("accepted", "challenged") and event["seat"] == seat:
            rate += 0.6 * ((event["type"] == "challenged") - rate)
    return rate
