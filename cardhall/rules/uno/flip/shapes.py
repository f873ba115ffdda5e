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
