"""A seat's memory of a match, kept up as its events come in."""

from collections.abc import Sequence
from copy import copy
from random import Random
from typing import TYPE_CHECKING, Any, Self

from .events import Event
from .options import Options

if TYPE_CHECKING:
    from .game import Game


class Tracker:
    """A tracker never changes: `after` gives a new one. So one that was handed to a bot stays true to its turn.

    This base keeps the events for `Game.sample`. A game's own tracker reads each of them once.
    """

    view: dict[str, Any]

    def __init__(self, game: "type[Game]", seat: int, options: Options) -> None:
        self.game, self.seat, self.options = game, seat, game.with_defaults(options)
        self._events: Sequence[Event] = ()

    def after(self, events: Sequence[Event], view: dict[str, Any]) -> Self:
        """The tracker once the seat has been told these further events, of whole log entries, and has this view."""
        later = copy(self)
        later.view = view
        later._read(events)
        return later

    def _read(self, events: Sequence[Event]) -> None:
        """Take in the events. Replace attributes, never change them in place: the older tracker shares them."""
        self._events = [*self._events, *events]

    def sample(self, rng: Random) -> "Game":
        """A full game, dealt at random to agree with all that the seat knows."""
        return self.game.sample(self.seat, self.view, self.options, self._events, rng)

    def possible(self) -> list[list[frozenset[int]]] | None:
        """For each card of each pile in a save's `cards`, the cards that it can be. None if the game doesn't say."""
        return None
