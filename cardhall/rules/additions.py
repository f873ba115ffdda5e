"""Options, view fields and events that were added to a game after its first release.

A record keeps the fields of the release that wrote it. `cardhall.replay` uses these declarations to compare an older
record with today's replay.
"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from .events import Event


@dataclass(frozen=True, slots=True)
class Addition:
    """What one release added to a game. None of it may change how an older match plays."""

    version: int
    """Counts from 1. A game's first release is version 0."""
    options: Collection[str] = ()
    view_fields: Collection[str] = ()
    event_types: Collection[str] = ()
    event_fields: Mapping[str, Collection[str]] = field(default_factory=dict)
    """The new fields of older events, by event type."""

    def removed_from(self, events: Iterable[Event]) -> list[Event]:
        """These events, as told to a viewer, without what this release added."""
        return [
            {name: value for name, value in event.items() if name not in self.event_fields.get(event["type"], ())}
            for event in events
            if event["type"] not in self.event_types
        ]
