"""The interface that every game implements, and that the server, the arena and bots all play through."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Self, cast

from .additions import Addition
from .errors import BadSetup
from .events import Event
from .options import Option, Options, read_options

View = dict[str, Any]

SEED_BYTES = 32


@dataclass(frozen=True, slots=True)
class Result:
    ranks: list[int]
    scores: list[int]
    ending: str


def rank(merits: Sequence[Any]) -> list[int]:
    """Each seat's rank: 1 plus the number of seats with strictly more merit."""
    return [1 + sum(other > own for other in merits) for own in merits]


class Game(ABC):
    """One match of one game, from the deal to the result. It knows no players and no time."""

    slug: ClassVar[str]
    title: ClassVar[str]
    rules_version: ClassVar[int] = 1
    min_seats: ClassVar[int]
    max_seats: ClassVar[int]
    known_options: ClassVar[tuple[Option, ...]]
    # Where rated play and tournaments differ from the defaults.
    rated_options: ClassVar[Mapping[str, Any]] = {}
    # The options that one click on "family rules" sets.
    family_rules: ClassVar[Mapping[str, Any]] = {}
    # TypedDicts of what `view` and `tell` give, for the API's schema.
    view_type: ClassVar[type]
    event_types: ClassVar[tuple[type, ...]]
    # What later releases added, so that older records still verify.
    additions: ClassVar[tuple[Addition, ...]] = ()

    # Whether a match is played in rounds, each ending in an event `round_ended` whose `seat` won it.
    has_rounds: ClassVar[bool] = False

    # One sentence and a few cards that present the game on the site.
    pitch: ClassVar[str] = ""
    showcase: ClassVar[tuple[str, ...]] = ()
    # The optional parts, each as "module:name". They are imported on first use, so the rules load without them.
    bots_path: ClassVar[str | None] = None  # a sequence of HouseBot, weakest first
    observer_path: ClassVar[str | None] = None  # a subclass of Observer
    secrets_path: ClassVar[str | None] = None  # a subclass of conformance.Secrets
    judge_path: ClassVar[str | None] = None  # a subclass of review.judge.Judge
    words_path: ClassVar[str] = "cardhall.rules.words:Words"

    seats: int
    options: Options
    result: Result | None

    @classmethod
    def check_setup(cls, seats: int, options: Mapping[str, object] | None = None) -> Options:
        """All the options, defaults included. Raises BadSetup."""
        if not cls.min_seats <= seats <= cls.max_seats:
            span = cls.min_seats if cls.min_seats == cls.max_seats else f"{cls.min_seats} to {cls.max_seats}"
            raise BadSetup({"seats": f"{cls.title} takes {span} seats, not {seats}."})
        return read_options(cls.known_options, options or {})

    @classmethod
    def with_defaults(cls, stored: Mapping[str, Any]) -> Options:
        """Stored options, completed with the default of any option that was added since."""
        return {option.name: option.default for option in cls.known_options} | dict(stored)

    @classmethod
    def fields_version(cls) -> int:
        """The version of the options, views and events that this release writes."""
        return max((addition.version for addition in cls.additions), default=0)

    @classmethod
    def options_as_of(cls, version: int) -> list[str]:
        """The names of the options that the game had at a `fields_version`."""
        later = {name for addition in cls.additions if addition.version > version for name in addition.options}
        return [option.name for option in cls.known_options if option.name not in later]

    @classmethod
    def start(cls, seats: int, seed: bytes, options: Mapping[str, object] | None = None) -> tuple[Self, list[Event]]:
        """Deal a match. Gives the game and the events of the deal."""
        if len(seed) != SEED_BYTES:
            raise BadSetup({"seed": f"A seed is {SEED_BYTES} bytes, not {len(seed)}."})
        return cls._deal(seats, seed, cls.check_setup(seats, options))

    @classmethod
    @abstractmethod
    def _deal(cls, seats: int, seed: bytes, options: Options) -> tuple[Self, list[Event]]: ...

    @classmethod
    @abstractmethod
    def every_action(cls) -> list[str]:
        """Each action that can ever be legal, in ASCII order."""

    @classmethod
    def canonical(cls, typed: str) -> str:
        """An action as people type it, in the form that `legal` lists. Never raises."""
        return " ".join(typed.lower().replace("\ufeff", " ").split())

    @classmethod
    def seats_in(cls, view: View) -> int:
        """How many seats a view's match has. Only a game with an observer and a choice of seats need override it."""
        return cls.min_seats

    @classmethod
    def is_race(cls, options: Options) -> bool:
        """Whether being quicker wins, so that house bots must take a person's time."""
        return False

    @property
    def open_to_jump_in(self) -> bool:
        """Whether a seat with the right card could play out of turn now. It must tell nothing of any hand."""
        return False

    @property
    @abstractmethod
    def to_act(self) -> list[int]:
        """The seats that the game waits for. Others may have legal actions too."""

    @abstractmethod
    def legal(self, seat: int) -> list[str]:
        """A new list, in ASCII order."""

    @abstractmethod
    def apply(self, seat: int, action: str) -> list[Event]:
        """Make a move. Pass the events through `tell` before showing them. Raises IllegalAction or MatchOver."""

    @abstractmethod
    def view(self, seat: int | None) -> View:
        """All that a seat, or a spectator (None), may know now."""

    def open_view(self) -> View:
        """The spectator's view with every seat's `hands` added. It holds secrets: show it only after the match."""
        return self.view(None) | {"hands": [self.view(seat).get("hand") for seat in range(self.seats)]}

    def shown_action(self, action: str) -> str | None:
        """What the other seats may know of a legal action while the match runs: all, a part or nothing."""
        return action

    @classmethod
    def default_move(cls, view: View, legal: Sequence[str]) -> str:
        """What is played for a seat in `to_act` that runs out of time or whose bot fails. A client can call it too."""
        return legal[0]

    def default_action(self, seat: int) -> str:
        """`default_move` for a seat of this match."""
        return self.default_move(self.view(seat), self.legal(seat))

    @abstractmethod
    def standing(self, ending: str) -> Result:
        """The result if the match ended now."""

    @abstractmethod
    def copy(self) -> Self: ...

    @abstractmethod
    def save(self) -> dict[str, Any]:
        """The whole state, secrets included, as JSON data that shares nothing with the game."""

    @classmethod
    @abstractmethod
    def load(cls, saved: Mapping[str, Any]) -> Self: ...

    @classmethod
    def sample(cls, seat: int, view: View, options: Options, events: Sequence[Event], rng: Random) -> Self:
        """A full game that agrees with what one seat knows: its view, and the events told to it, if any are given."""
        if type(tracker := cls.tracker(seat, options)) is Tracker:
            raise NotImplementedError(f"{cls.title} needs a `sample` or a `tracker` of its own.")
        return cast(Self, tracker.after(events, view).sample(rng))

    @classmethod
    def tracker(cls, seat: int, options: Options) -> "Tracker":
        """A seat's memory of the cards, before it has been told anything."""
        return Tracker(cls, seat, options)


class Tracker:
    """A seat's memory of a match, kept up as its events come in.

    A tracker never changes: `after` gives a new one. So one that was handed to a bot stays true to its turn.
    This base keeps the events for `Game.sample`. A game's own tracker reads each of them once.
    """

    view: View

    def __init__(self, game: type[Game], seat: int, options: Options) -> None:
        self.game, self.seat, self.options = game, seat, game.with_defaults(options)
        self._events: Sequence[Event] = ()

    def after(self, events: Sequence[Event], view: View) -> Self:
        """The tracker once the seat has been told these further events, of whole log entries, and has this view."""
        later = copy(self)
        later.view = view
        later._read(events)
        return later

    def _read(self, events: Sequence[Event]) -> None:
        """Take in the events. Replace attributes, never change them in place: the older tracker shares them."""
        self._events = [*self._events, *events]

    def sample(self, rng: Random) -> Game:
        """A full game, dealt at random to agree with all that the seat knows."""
        return self.game.sample(self.seat, self.view, self.options, self._events, rng)
