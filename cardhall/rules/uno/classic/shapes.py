"""Classic UNO's view, and the events of its own house rule."""

from typing import Literal, TypedDict

from ..shapes import UnoView


class ClassicUnoView(UnoView):
    """Classic UNO as one seat sees it."""


class HandsSwapped(TypedDict):
    """Seven-zero: `seat` played a 7, and swapped hands with `target`."""

    type: Literal["hands_swapped"]
    seat: int
    target: int


class HandsPassed(TypedDict):
    """Seven-zero: a 0 passed every hand to the next seat, left (1) or right (-1)."""

    type: Literal["hands_passed"]
    direction: int


class HandReceived(TypedDict):
    """Seven-zero: the hand that a seat now holds. No one else gets this event."""

    type: Literal["hand_received"]
    seat: int
    faces: list[str]
