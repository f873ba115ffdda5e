"""The views and events of the UNO games, as any viewer may be told them."""

from typing import Literal, NotRequired, TypedDict

from ..engine import MatchEnded
from ..events import events_in


class UnoView(TypedDict):
    round: int
    dealer: int
    direction: int
    current: int
    phase: Literal["play", "drawn", "color", "challenge", "stack", "keep"]
    color: str | None
    top: str
    draw_count: int
    discard_count: int
    exposed: int | None
    scores: list[int]
    counts: list[int]
    hand: list[str] | None
    pending: NotRequired[int]  # only with stacking


class RoundStarted(TypedDict):
    """The whole deck was shuffled for a new round."""

    type: Literal["round_started"]
    round: int
    dealer: int


class Dealt(TypedDict):
    """A seat was dealt its hand. `faces` is null for everyone else."""

    type: Literal["dealt"]
    seat: int
    count: int
    faces: list[str] | None


class Opened(TypedDict):
    """A card was turned up to start the discard pile."""

    type: Literal["opened"]
    face: str


class Played(TypedDict):
    """A seat played a card. `color` is the colour that a wild named, and null for other cards."""

    type: Literal["played"]
    seat: int
    face: str
    color: str | None


class Drew(TypedDict):
    """A seat drew cards: fewer than it owed, if the piles ran out. `faces` is null for everyone else."""

    type: Literal["drew"]
    seat: int
    count: int
    reason: Literal["turn", "penalty", "challenge", "caught"]
    faces: list[str] | None


class Passed(TypedDict):
    """A seat kept the card that it drew."""

    type: Literal["passed"]
    seat: int


class ColorNamed(TypedDict):
    """A seat named the colour for a wild that was turned up."""

    type: Literal["color_named"]
    seat: int
    color: str


class Skipped(TypedDict):
    """A seat lost its turn."""

    type: Literal["skipped"]
    seat: int


class Reversed(TypedDict):
    """Play changed direction. It now goes left (1) or right (-1)."""

    type: Literal["reversed"]
    direction: int


class Reshuffled(TypedDict):
    """The `count` cards under the top of the discard pile became the draw pile."""

    type: Literal["reshuffled"]
    count: int
    top: str


class Accepted(TypedDict):
    """A seat took a wild draw unchallenged, or took the stack."""

    type: Literal["accepted"]
    seat: int


class Challenged(TypedDict):
    """`seat` challenged the wild draw that `target` played on the colour `color`."""

    type: Literal["challenged"]
    seat: int
    target: int
    guilty: bool
    color: NotRequired[str]  # not in the logs of release 1.0.0


class HandShown(TypedDict):
    """The hand of a challenged seat, as it was just after the wild draw. Only the challenger, `to`, is told."""

    type: Literal["hand_shown"]
    seat: int
    to: int
    faces: list[str]


class UnoCalled(TypedDict):
    """A seat called UNO, with its card or late."""

    type: Literal["uno_called"]
    seat: int
    late: bool


class Caught(TypedDict):
    """`seat` caught `target` with one card and no call."""

    type: Literal["caught"]
    seat: int
    target: int


class Stacked(TypedDict):
    """Stacking: the card that `seat` played brought the cards owed to `pending`."""

    type: Literal["stacked"]
    seat: int
    pending: int


class JumpedIn(TypedDict):
    """Jump-in: the card that `seat` plays next is out of turn."""

    type: Literal["jumped_in"]
    seat: int


class RoundEnded(TypedDict):
    """`seat` scored `points`, by going out or else by the cheapest hand when nothing was left to draw."""

    type: Literal["round_ended"]
    round: int
    seat: int
    went_out: bool
    points: int
    scores: list[int]
    hands: list[list[str]]


UNO_EVENTS = (*events_in(__name__), MatchEnded)
