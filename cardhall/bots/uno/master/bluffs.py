"""When to challenge a wild draw, and how likely the other seat is to, from how it has played so far."""

from collections.abc import Sequence
from typing import Final

from cardhall.rules import Event

from ..tells import guilt_rate

# A wrong challenge costs two cards. A right one saves the penalty and the turn, and passes the penalty back.
_GUILT_TO_CHALLENGE: Final = 0.25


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
