"""What UNO Flip adds to the view and the events."""

from typing import Literal, TypedDict

from ..shapes import UnoView


class UnoFlipView(UnoView):
    """UNO Flip as one seat sees it. `backs` is null for the viewer's own seat, and all null for a spectator."""

    side: Literal["light", "dark"]
    draw_back: str | None
    backs: list[list[str] | None]


class Flipped(TypedDict):
    """Everything turned over. `side` is now in play, and `top` shows on the discard pile."""

    type: Literal["flipped"]
    side: Literal["light", "dark"]
    top: str


class BacksSeen(TypedDict):
    """The backs of another seat's cards, sorted: its whole `hand`, those it `drew`, or the one it `played`."""

    type: Literal["backs_seen"]
    seat: int
    of: Literal["hand", "drew", "played"]
    backs: list[str]


class DrawBackSeen(TypedDict):
    """The back of the card that is now on top of the draw pile, or null if the pile is empty."""

    type: Literal["draw_back_seen"]
    back: str | None


class HandTurned(TypedDict):
    """After a Flip, the faces now in play of a seat's hand, in order. No one else gets this event."""

    type: Literal["hand_turned"]
    seat: int
    faces: list[str]
