"""A bot's side of its matches on a server: it takes in what the server tells, thinks, and has moves ready.

Dialling out and webhooks both work through this. News may come late, twice or out of order.
"""

import itertools
import logging
import threading
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from multiprocessing.pool import ThreadPool
from typing import Any

import orjson

from cardhall.bots import Turn

from .asking import ask
from .client import Json
from .loading import Bot
from .wording import outcome, versus

logger = logging.getLogger(__name__)

MOST_SEEN = 1000
MOST_MOVES = 500
# A move that lost a race. The position that beat it follows, and the bot is asked again.
_OVERTAKEN = ("stale_turn", "illegal_action", "not_active")


@dataclass(slots=True)
class _Followed:
    match: Json
    told_at: float = 0
    log: list[Json] = field(default_factory=list)
    known: int = 0
    """The last seq that we have the log up to, or have given up on."""
    notes: dict[str, Any] = field(default_factory=dict)
    entries_shown: int = 0
    thinking: bool = False
    answered: Json | None = None
    """The position that `action` was chosen for."""
    action: str | None = None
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
        return {"match": self.match["id"], "turn": self.match["you"]["turn"], "action": self.action}


def _same_choice(one: Json, other: Json) -> bool:
    """In a beat, the other seat's choice moves `seq` on and changes nothing else."""
    return all(one["you"][part] == other["you"][part] for part in ("turn", "legal")) and one["view"] == other["view"]


class Desk:
    def __init__(self, bot: Bot, threads: int) -> None:
        self.changed = threading.Condition()
        """Hold this to use the desk. It is notified when the bot has finished a thought."""
        self.thinking = 0
        self.ended = 0
        self._bot = bot
        self._followed: dict[str, _Followed] = {}
        self._over: deque[str] = deque(maxlen=MOST_SEEN)
        self._ready: dict[str, Json] = {}
        # Its threads are daemons, so a `choose` that never returns can't keep the process alive.
        self._pool = ThreadPool(threads)

    def close(self) -> None:
        self._pool.terminate()

    @property
    def has_moves(self) -> bool:
        return bool(self._ready)

    def take_moves(self) -> list[Json]:
        return [self._ready.pop(match) for match in list(self._ready)[:MOST_MOVES]]

    def send_again(self, matches: Iterable[str]) -> None:
        """Where a move may not have arrived, make the latest one ready again. Its turn number makes that safe."""
        for match in matches:
            if followed := self._followed.get(match):
                followed.offered_at = 0
                self._consider(followed)

    def seen(self) -> dict[str, int]:
        latest = itertools.islice(reversed(self._followed.items()), MOST_SEEN)
        return {match: followed.known for match, followed in latest}

    def known(self, match: str) -> int:
        return self._followed[match].known if match in self._followed else 0

    def hear(self, reply: Json, accept_gaps: bool = False) -> None:
        """Take in a reply to `/play`. The bot thinks once it has a match's whole log, unless gaps are accepted."""
        for result in reply.get("results", ()):
            if not result["ok"] and result["code"] not in _OVERTAKEN:
                logger.warning("A move in match %s was refused: %s", result["match"], result.get("detail"))
        for match in reply.get("ended", ()):
            self._end(match)
        for match in reply.get("turns", ()):
            if followed := self._update(match, accept_gaps):
                self._consider(followed)

    def _update(self, match: Json, accept_gaps: bool) -> _Followed | None:
        followed = self._followed.pop(match["id"], None)
        if followed is None:
            if match["id"] in self._over:
                return None
            followed = _Followed(match)
            logger.info("Playing %s in match %s.", versus(match), match["id"])
        self._followed[match["id"]] = followed  # at the end, where `seen` looks first
        entries = match.get("log") or []
        if accept_gaps:
            followed.known = max(followed.known, entries[0]["seq"] - 1 if entries else match["seq"])
        _tell_of_timeouts(match, followed.merge(entries))
        if match["seq"] < followed.match["seq"]:
            return None
        followed.match, followed.told_at = match, time.monotonic()
        return followed

    def _end(self, match: Json) -> None:
        if match["id"] in self._over:
            return
        self._over.append(match["id"])
        self._ready.pop(match["id"], None)
        if followed := self._followed.pop(match["id"], None):
            _tell_of_timeouts(match, followed.merge(match.get("log") or ()))
        self.ended += 1
        logger.info("%s in match %s.", outcome(match), match["id"])

    def _consider(self, followed: _Followed) -> None:
        match = followed.match
        if followed.thinking or followed.known < match["seq"] or not match["you"]["legal"]:
            return
        if followed.answered is None or not _same_choice(followed.answered, match):
            followed.thinking = True
            self.thinking += 1
            self._pool.apply_async(self._think, (followed,), error_callback=_tell_of_failure)
        elif followed.action is not None and followed.offered_at != match["seq"]:
            followed.offered_at = match["seq"]
            self._ready[match["id"]] = followed.move()

    def _think(self, followed: _Followed) -> None:
        with self.changed:
            asked, turn = followed.match, _next_turn(followed)
        action = None
        try:
            action = ask(self._bot, turn, asked["id"], lambda mistake: logger.error("%s", mistake.report))
        finally:
            with self.changed:
                self._finish(followed, asked, action)
                self.changed.notify_all()

    def _finish(self, followed: _Followed, asked: Json, action: str | None) -> None:
        followed.thinking = False
        self.thinking -= 1
        now = followed.match
        # If play moved on meanwhile, a move that is still legal stands; otherwise a slow bot would never move.
        still_good = now["you"]["turn"] == asked["you"]["turn"] and action in now["you"]["legal"]
        followed.answered, followed.action = now if still_good else asked, action
        if now["id"] in self._followed:
            self._consider(followed)


def _next_turn(followed: _Followed) -> Turn:
    match, you, log = followed.match, followed.match["you"], followed.log[:]
    shown, followed.entries_shown = followed.entries_shown, len(log)
    waited = time.monotonic() - followed.told_at
    return Turn(
        game=match["game"],
        options=dict(match["options"]),
        seat=you["seat"],
        number=you["turn"],
        view=orjson.loads(orjson.dumps(match["view"])),  # a copy, which the bot may change
        legal=you["legal"][:],
        due=you["seat"] in match["to_act"],
        notes=followed.notes,
        time_left=None if you.get("time_left_ms") is None else max(0, you["time_left_ms"] / 1000 - waited),
        _read_log=lambda: log,
        _events_after=shown,
    )


def _tell_of_timeouts(match: Json, entries: Iterable[Json]) -> None:
    for entry in entries:
        if entry["by"] == "clock" and match.get("you") and entry["seat"] == match["you"]["seat"]:
            cost = f"played `{entry['action']}` for us" if entry["kind"] == "move" else "forfeited our seat"
            logger.warning("Out of time in match %s: the clock %s (entry %d).", match["id"], cost, entry["seq"])


def _tell_of_failure(problem: BaseException) -> None:
    logger.error("A turn could not be put to the bot.", exc_info=problem)
