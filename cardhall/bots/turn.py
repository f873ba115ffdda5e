"""What a bot is given when it may move. House bots and authors' bots get the same thing."""

import hmac
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

from cardhall.referee import Referee
from cardhall.rules import Event, Game, Options, Tracker, View, get_game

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

    def sample(self) -> Game:
        """A full game, dealt at random to agree with all that this seat knows. Play on in it to search."""
        tracker: Tracker = self.tracker
        return tracker.sample(self.rng)


Choose = Callable[[Turn], str | None]


def turn_at(
    referee: Referee,
    seat: int,
    seed: bytes,
    read_log: Callable[[], ToldLog],
    notes: dict[str, Any] | None = None,
    events_after: int = 0,
    *,
    match: str = "",
    params: Params | None = None,
    memory: Memory | None = None,
) -> Turn:
    """The turn of a seat in a match that is refereed in this process."""
    game, number = referee.game, referee.turns[seat]
    return Turn(
        game=game.slug,
        options=dict(game.options),
        seat=seat,
        number=number,
        view=game.view(seat),
        legal=game.legal(seat),
        due=seat in game.to_act,
        notes={} if notes is None else notes,
        _read_log=read_log,
        _seed=turn_seed(seed, seat, number),
        _events_after=events_after,
        match=match,
        params=dict(params) if params else {},
        _memory=memory or Memory(),
    )


def turn_seed(match_seed: bytes, seat: int, number: int) -> bytes:
    """The seed of `turn.rng`. It is an HMAC, so it tells a bot nothing about the match's seed."""
    return hmac.digest(match_seed, b"%d:%d" % (seat, number), "sha256")
