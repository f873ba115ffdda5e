"""What UNO Power Grab adds to the view and the events."""

from typing import Literal, TypedDict

from ..shapes import UnoView

Tower = Literal["u", "n", "o", "bang"]


class TowerHolders(TypedDict):
    """The seat that holds each tower, or null while it is in the middle."""

    u: int | None
    n: int | None
    o: int | None
    bang: int | None


class UnoPowerGrabView(UnoView):
    """UNO Power Grab as one seat sees it."""

    towers: TowerHolders


class TowerTaken(TypedDict):
    """A seat took a tower from `holder`, or from the middle if that is null."""

    type: Literal["tower_taken"]
    seat: int
    tower: Tower
    holder: int | None


class Blocked(TypedDict):
    """The tower of `seat` stopped the card that `attacker` played."""

    type: Literal["blocked"]
    seat: int
    attacker: int
    tower: Tower


class Kept(TypedDict):
    """Instant UNO: a seat kept `face`, and put `count` cards beneath the discard pile. Only it is told the faces."""

    type: Literal["kept"]
    seat: int
    count: int
    face: str | None
    discarded: list[str] | None


class TowersReturned(TypedDict):
    """The seat that held all four towers put them back in the middle."""

    type: Literal["towers_returned"]
    seat: int
