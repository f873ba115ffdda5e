"""Events tell what a move did. They are plain JSON objects; each game describes its own as TypedDicts."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any, Final, is_typeddict

Event = Mapping[str, Any]

# A viewer is a seat, a spectator (None), or OPEN: anyone at all, once the match is over.
Viewer = int | None
OPEN: Final = -1


def events_in(module: str) -> list[type]:
    """The events that a module describes, in order: its own TypedDicts that have a `type`."""
    shapes = filter(is_typeddict, vars(sys.modules[module]).values())
    return [shape for shape in shapes if shape.__module__ == module and "type" in shape.__required_keys__]


def private(seat: int, event: Event, others: Event | None) -> Event:
    """An event that only `seat` is told in full. The rest are told `others`, or nothing."""
    return {"type": "private", "seat": seat, "event": event, "others": others}


def others_only(seat: int, event: Event) -> Event:
    """An event that every seat but `seat` is told. Spectators aren't, or that seat could read it in a second window."""
    return {"type": "others_only", "seat": seat, "event": event}


def tell(events: Iterable[Event], viewer: Viewer) -> list[Event]:
    """The events as one viewer may know them."""
    told = []
    for event in events:
        kind = event["type"]
        if kind == "others_only":
            if viewer is not None and viewer != event["seat"]:
                told.append(event["event"])
        elif kind != "private":
            told.append(event)
        elif viewer == event["seat"] or viewer == OPEN:
            told.append(event["event"])
        elif event["others"] is not None:
            told.append(event["others"])
    return told
