"""Flip's view and events, as any viewer may be told them."""

from typing import Literal, TypedDict

from ..engine import MatchEnded
from ..events import events_in


class FlipView(TypedDict):
    """Flip as everyone sees it. `rows` and `deck_counts` are by seat; `tops` and `pile_counts` are by pile."""

    rows: list[list[str]]
    tops: list[str]
    pile_counts: list[int]
    deck_counts: list[int]


class Refilled(TypedDict):
    """A seat moved cards from the top of its deck to the end of its row."""

    type: Literal["refilled"]
    seat: int
    cards: list[str]


class Laid(TypedDict):
    """A seat laid a card on the pile with its own number: from its deck, or from its row if the deck was empty."""

    type: Literal["laid"]
    seat: int
    card: str
    from_row: bool


class Placed(TypedDict):
    """A seat played a card from its row on a pile."""

    type: Literal["placed"]
    seat: int
    card: str
    pile: int


class Missed(TypedDict):
    """In a beat, the other seat got to the pile first and this card no longer fitted. It stays in the row."""

    type: Literal["missed"]
    seat: int
    card: str
    pile: int


class FlipCalled(TypedDict):
    """`seat` called Flip, and `target` put both piles under its deck: `cards`, in that order."""

    type: Literal["flip_called"]
    seat: int
    target: int
    cards: list[str]


class RowSwapped(TypedDict):
    """No one could move, so a seat put its row under its deck: `cards`, in that order."""

    type: Literal["row_swapped"]
    seat: int
    cards: list[str]


class Chose(TypedDict):
    """A seat made its choice for this beat. `action` is null for everyone else."""

    type: Literal["chose"]
    seat: int
    action: str | None


class BeatResolved(TypedDict):
    """The beat's choices are shown, by seat (null for a seat that had none), and carried out in `order`."""

    type: Literal["beat_resolved"]
    actions: list[str | None]
    order: list[int]


FLIP_EVENTS = (*events_in(__name__), MatchEnded)
