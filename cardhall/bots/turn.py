"""What a bot is given when it may move. House bots and authors' bots get the same thing."""

import hmac
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from random import Random
from typing import Any, NotRequired, TypedDict

from cardhall.referee import Referee
from cardhall.rules import Event, Game, Options, Tracker, View, get_game
from cardhall.rules.narrator import Narrator, since_last_move

ToldLog = Sequence[Mapping[str, Any]]
Params = dict[str, Any]

MAX_NOTE_LENGTH = 2000


@dataclass
class Memory:
    """A seat's tracker, kept from turn to turn of one match so that each log entry is read once."""

    tracker: Tracker | None = None
    entries_read: int = 0


@dataclass
class Turn:
    game: str
    """The game's slug."""
    options: Options
    seat: int
    number: int
    """How many moves this seat has made."""
    view: View
    legal: list[str]
    due: bool
    """Whether the game waits for this seat. If not (a chance to call or catch UNO), `choose` may return None."""
    notes: dict[str, Any] = field(default_factory=dict)
    """Yours, kept from turn to turn of one match."""
    time_left: float | None = None
    """Seconds until the clock moves for you, if there is a clock."""
    _read_log: Callable[[], ToldLog] = field(default=tuple, repr=False)
    _seed: bytes | None = field(default=None, repr=False)
    _events_after: int = field(default=0, repr=False)
    match: str = field(default="", kw_only=True)
    """The match's id."""
    params: Params = field(default_factory=dict, kw_only=True)
    """The settings that the bot was started with, as in `mybot.py:depth=3`."""
    _memory: Memory = field(default_factory=Memory, kw_only=True, repr=False, compare=False)
    _note: str | None = field(default=None, init=False, repr=False)

    def note(self, text: object) -> None:
        """Say why you make this move. Each call adds a line. Only the bot's owner sees it, in the replay."""
        self._note = (str(text) if self._note is None else f"{self._note}\n{text}")[:MAX_NOTE_LENGTH]

    @cached_property
    def log(self) -> ToldLog:
        """The match's log entries so far, as this seat may see them."""
        return self._read_log()

    @cached_property
    def events(self) -> list[Event]:
        """What has happened since `choose` was last called in this match, your own last move included."""
        return [event for entry in self.log[self._events_after :] for event in entry["events"]]

    @cached_property
    def rng(self) -> Random:
        """Randomness that repeats when the match does."""
        return Random(self._seed)

    @cached_property
    def tracker(self) -> Any:
        """What each hidden card can still be, from all that this seat has seen. Each game has its own `Tracker`."""
        log, memory = self.log, self._memory
        if memory.tracker is None or memory.entries_read > len(log):
            memory.tracker, memory.entries_read = get_game(self.game).tracker(self.seat, self.options), 0
        events = [event for entry in log[memory.entries_read :] for event in entry["events"]]
        memory.tracker, memory.entries_read = memory.tracker.after(events, self.view), len(log)
        return memory.tracker

    def describe(self) -> str:
        """This turn as plain text: what has happened since your last move, the table, and what each action does."""
        game = get_game(self.game)
        narrator = Narrator(game, [f"Seat {seat}" for seat in range(game.max_seats)], self.seat)
        return narrator.turn(since_last_move(self.log, self.seat), self.view, self.options, self.legal, self.due)

    def sample(self) -> Game:
        """A full game, dealt at random to agree with all that this seat knows. Play on in it to search."""
        tracker: Tracker = self.tracker
        return tracker.sample(self.rng)


Choose = Callable[[Turn], str | None]


class Position(TypedDict):
    """What a seat may know at one moment, apart from the log."""

    game: str
    options: Options
    seat: int
    number: int
    view: View
    legal: list[str]
    due: bool
    seed: str
    time_left_ms: NotRequired[int]
    """Only where a clock runs."""


def position_at(referee: Referee, seat: int, seed: bytes) -> Position:
    game, number = referee.game, referee.turns[seat]
    return {
        "game": game.slug,
        "options": game.options,
        "seat": seat,
        "number": number,
        "view": game.view(seat),
        "legal": game.legal(seat),
        "due": seat in game.to_act,
        "seed": turn_seed(seed, seat, number).hex(),
    }


class TurnBuilder:
    """Builds the turns of one seat of one match, and keeps what lasts from one to the next."""

    def __init__(self, match: str = "", params: Params | None = None) -> None:
        self.match, self.params = match, params or {}
        self.asked_at = 0
        """The length of the log at its last turn."""
        self._notes: dict[str, Any] = {}
        self._memory = Memory()

    def turn(self, position: Position, read_log: Callable[[], ToldLog], log_length: int) -> Turn:
        """`read_log` is called only if the bot looks at the log, which most quick bots never do."""
        events_after, self.asked_at = self.asked_at, log_length
        time_left_ms = position.get("time_left_ms")
        return Turn(  # by position, since keywords cost a hosted bot more fuel
            position["game"],
            dict(position["options"]),
            position["seat"],
            position["number"],
            position["view"],
            position["legal"][:],
            position["due"],
            self._notes,
            None if time_left_ms is None else time_left_ms / 1000,
            read_log,
            bytes.fromhex(position["seed"]),
            events_after,
            match=self.match,
            params=dict(self.params),
            _memory=self._memory,
        )


def turn_at(referee: Referee, seat: int, seed: bytes, read_log: Callable[[], ToldLog], match: str = "") -> Turn:
    """A turn for a bot that needs nothing kept for it, such as a house bot."""
    return TurnBuilder(match).turn(position_at(referee, seat, seed), read_log, referee.seq)


def turn_seed(match_seed: bytes, seat: int, number: int) -> bytes:
    """The seed of `turn.rng`. It is an HMAC, so it tells a bot nothing about the match's seed."""
    keyed = _keyed_with(match_seed).copy()
    keyed.update(b"%d:%d" % (seat, number))
    return keyed.digest()


@lru_cache(maxsize=64)
def _keyed_with(match_seed: bytes) -> hmac.HMAC:
    """Copying it is quicker than `hmac.digest`, which also hands the GIL to another thread."""
    return hmac.new(match_seed, digestmod="sha256")
