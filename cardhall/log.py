"""The turn log: one entry for everything that happened in a match."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .rules.events import OPEN, Event, Viewer, tell


class Entry(NamedTuple):
    """An entry with its secrets. Only `told_to` may leave the server."""

    seq: int
    kind: str  # start, move, resign, forfeit or void
    seat: int | None
    turn: int | None  # of a move: how many moves the seat had made before it
    action: str | None
    shown_action: str | None  # what the other seats may know of the action
    by: str  # player, clock, house or staff
    at: str | None  # RFC 3339; None where there is no clock, as in the arena
    events: Sequence[Event]

    def told_to(self, viewer: Viewer) -> dict[str, Any]:
        return {
            "seq": self.seq,
            "kind": self.kind,
            "seat": self.seat,
            "action": self.action if viewer == self.seat or viewer == OPEN else self.shown_action,
            "by": self.by,
            "at": self.at,
            "events": tell(self.events, viewer),
        }
