"""A bot's side of its matches on a server: it takes in the server's replies, asks the bot, and queues its moves.

Polling and webhooks both work through this. A reply may come late, twice or out of order.
"""

import hmac
import itertools
import logging
import secrets
import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool

from cardhall.bots import Turn
from cardhall.bots.asking import Decision
from cardhall.bots.runners import LoadError
from cardhall.bots.turn import Position, TurnBuilder, turn_seed
from cardhall.local.loading import Bot
from cardhall.wording import outcome, versus

from .client import LOST_RACE, Json

logger = logging.getLogger(__name__)

MAX_SEEN = 1000
MAX_MOVES = 500
_TOO_SLOW = (
    "The bot took %.2f s over a move, but match %s allows %g s. The rest comes out of a bank of %g s, and once that is "
    "empty the clock moves for it. Make the bot quicker, or ask for a longer clock with --move-seconds."
)


@dataclass(slots=True)
class _MatchState:
    match: Json
    seat: TurnBuilder
    received_at: float = 0
    log: list[Json] = field(default_factory=list)
    known: int = 0
    """The last seq that we have the log up to, or have given up on."""
    thinking: bool = False
    answered: Json | None = None
    """The position that `action` was chosen for."""
    action: str | None = None
    note: str | None = None
    offered_at: int = 0
    """The seq at which `action` was last made ready to send."""

    def merge(self, entries: Iterable[Json]) -> list[Json]:
        """Add the entries that come next, and give them."""
        before = len(self.log)
        for entry in entries:
            if entry["seq"] == self.known + 1:
                self.log.append(entry)
                self.known += 1
        return self.log[before:]

    def move(self) -> Json:
        move = {"match": self.match["id"], "turn": self.match["you"]["turn"], "action": self.action}
        return move | {"note": self.note} if self.note else move


def _same_choice(one: Json, other: Json) -> bool:
    """In a beat, the other seat's choice moves `seq` on and changes nothing else."""
    return all(one["you"][part] == other["you"][part] for part in ("turn", "legal")) and one["view"] == other["view"]


def seed_for_match(key: str, match: str) -> bytes:
    """What `turn.rng` comes from on a server. No one else can foresee it, and `cardhall rerun` can make it again."""
    return hmac.digest(key.strip().encode(errors="replace"), f"turn.rng:{match}".encode(errors="replace"), "sha256")


class BotSession:
    def __init__(self, bot: Bot, threads: int, key: str | None = None) -> None:
        self.changed = threading.Condition()
        """Hold this to use the session. It is notified when the bot has answered a turn."""
        self.thinking = 0
        self.ended = 0
        self.failure: LoadError | None = None
        """Set if the bot stopped and can't be started again. It must then go offline."""
        self._bot, self._key = bot, key
        self._closed = False
        self._outrun_clocks: set[float] = set()
        self._states: dict[str, _MatchState] = {}
        self._over: deque[str] = deque(maxlen=MAX_SEEN)
        self._ready: dict[str, Json] = {}
        # Its threads are daemons, so one that waits for the bot can't keep the process alive.
        self._pool = ThreadPool(threads)

    def close(self) -> None:
        self._closed = True
        self._pool.terminate()
        self._bot.close()

    @property
    def has_moves(self) -> bool:
        return bool(self._ready)

    def take_moves(self) -> list[Json]:
        return [self._ready.pop(match) for match in list(self._ready)[:MAX_MOVES]]

    def send_again(self, matches: Iterable[str]) -> None:
        """Where a move may not have arrived, make the latest one ready again. Its turn number makes that safe."""
        for match in matches:
            if state := self._states.get(match):
                state.offered_at = 0
                self._ask_or_queue_move(state)

    def seen(self) -> dict[str, int]:
        latest = itertools.islice(reversed(self._states.items()), MAX_SEEN)
        return {match: state.known for match, state in latest}

    def known(self, match: str) -> int:
        return self._states[match].known if match in self._states else 0

    def receive(self, reply: Json, accept_gaps: bool = False) -> None:
        """Take in a reply to `/play`. The bot thinks once it has a match's whole log, unless gaps are accepted."""
        for result in reply.get("results", ()):
            if not result["ok"] and result["code"] not in LOST_RACE:
                logger.warning("A move in match %s was refused: %s", result["match"], result.get("detail"))
        for match in reply.get("ended", ()):
            self._end(match)
        for match in reply.get("turns", ()):
            if state := self._update(match, accept_gaps):
                self._ask_or_queue_move(state)

    def _update(self, match: Json, accept_gaps: bool) -> _MatchState | None:
        state = self._states.pop(match["id"], None)
        if state is None:
            if match["id"] in self._over:
                return None
            state = _MatchState(match, TurnBuilder(match["id"], self._bot.params))
            logger.info("Playing %s in match %s.", versus(match), match["id"])
        self._states[match["id"]] = state  # at the end, where `seen` looks first
        entries = match.get("log") or []
        if accept_gaps:
            state.known = max(state.known, entries[0]["seq"] - 1 if entries else match["seq"])
        _log_timeouts(match, state.merge(entries))
        if match["seq"] < state.match["seq"]:
            return None
        state.match, state.received_at = match, time.monotonic()
        return state

    def _end(self, match: Json) -> None:
        if match["id"] in self._over:
            return
        self._over.append(match["id"])
        self._ready.pop(match["id"], None)
        if state := self._states.pop(match["id"], None):
            _log_timeouts(match, state.merge(match.get("log") or ()))
            self._bot.runner.forget(match["id"], state.match["you"]["seat"])
        self.ended += 1
        logger.info("%s in match %s.", outcome(match), match["id"])

    def _ask_or_queue_move(self, state: _MatchState) -> None:
        match = state.match
        if state.thinking or state.known < match["seq"] or not match["you"]["legal"]:
            return
        if state.answered is None or not _same_choice(state.answered, match):
            state.thinking = True
            self.thinking += 1
            self._pool.apply_async(self._think, (state,), error_callback=_log_failure)
        elif state.action is not None and state.offered_at != match["seq"]:
            state.offered_at = match["seq"]
            self._ready[match["id"]] = state.move()

    def _think(self, state: _MatchState) -> None:
        with self.changed:
            asked, turn = state.match, _next_turn(state, self._key)
        decision, began = Decision(None), time.monotonic()
        try:
            decision = self._bot.ask(turn, lambda report: logger.error("%s", report.text))
        except LoadError as problem:
            with self.changed:
                self.failure = None if self._closed else problem
        finally:
            with self.changed:
                self._warn_if_slow(asked, time.monotonic() - began)
                self._finish(state, asked, decision)
                self.changed.notify_all()

    def _warn_if_slow(self, match: Json, seconds: float) -> None:
        """Once for each allowance, since a tournament has hundreds of matches with the same clock."""
        clock = match.get("clock")
        if clock and seconds > clock["move_seconds"] and clock["move_seconds"] not in self._outrun_clocks:
            self._outrun_clocks.add(clock["move_seconds"])
            logger.warning(_TOO_SLOW, seconds, match["id"], clock["move_seconds"], clock["bank_seconds"])

    def _finish(self, state: _MatchState, asked: Json, decision: Decision) -> None:
        state.thinking = False
        self.thinking -= 1
        now = state.match
        # If play moved on meanwhile, a move that is still legal stands; otherwise a slow bot would never move.
        still_good = now["you"]["turn"] == asked["you"]["turn"] and decision.action in now["you"]["legal"]
        state.answered = now if still_good else asked
        state.action, state.note = decision.action, decision.full_note
        if now["id"] in self._states:
            self._ask_or_queue_move(state)


def _next_turn(state: _MatchState, key: str | None) -> Turn:
    match, you, log = state.match, state.match["you"], state.log[:]
    seed = seed_for_match(key, match["id"]) if key else secrets.token_bytes()
    position: Position = {
        "game": match["game"],
        "options": match["options"],
        "seat": you["seat"],
        "number": you["turn"],
        "view": match["view"],
        "legal": you["legal"],
        "due": you["seat"] in match["to_act"],
        "seed": turn_seed(seed, you["seat"], you["turn"]).hex(),
    }
    if you.get("time_left_ms") is not None:
        position["time_left_ms"] = max(0, you["time_left_ms"] - round(1000 * (time.monotonic() - state.received_at)))
    return state.seat.turn(position, lambda: log, len(log))


def _log_timeouts(match: Json, entries: Iterable[Json]) -> None:
    for entry in entries:
        if entry["by"] == "clock" and match.get("you") and entry["seat"] == match["you"]["seat"]:
            cost = f"played `{entry['action']}` for us" if entry["kind"] == "move" else "forfeited our seat"
            logger.warning("Out of time in match %s: the clock %s (entry %d).", match["id"], cost, entry["seq"])


def _log_failure(problem: BaseException) -> None:
    logger.error("A turn could not be put to the bot.", exc_info=problem)
