"""How a person at the terminal, or an agent, reaches its seat: on a server, or in this process against bots."""

import logging
import threading
import time
from collections.abc import Mapping

from cardhall.errors import KitError
from cardhall.local.loading import Bot, Report
from cardhall.local.match import LocalMatch
from cardhall.rules import RulesError

from .client import Client, Json, path

logger = logging.getLogger(__name__)


class ServerConnection:
    def __init__(self, client: Client, match: str, retry: bool) -> None:
        self._client, self._route, self._retry = client, path("matches", match), retry

    def look(self, after: int, seconds: float) -> tuple[Json, list[Json]]:
        """Wait at most this long for the match to get past this seq. Gives it, and any entries since."""
        match = self._client.get(self._route, self._retry, after=after, wait=round(seconds, 1))
        entries = self._client.pages(f"{self._route}/log", self._retry, after=after) if match["seq"] > after else ()
        return match, [entry for entry in entries if entry["seq"] <= match["seq"]]

    def move(self, turn: int, action: str) -> int:
        """Gives the match's seq after the move. Raises KitError if it is refused."""
        moved = self._client.call("POST", f"{self._route}/moves", {"turn": turn, "action": action}, self._retry)
        return int(moved["seq"])

    def resign(self) -> int:
        return int(self._client.post(f"{self._route}/resign")["seq"])


class LocalConnection:
    """The player has seat 0. Bots wait `delay` seconds before a move, so that a person can follow, call and catch."""

    def __init__(self, match: LocalMatch, bots: Mapping[int, Bot], delay: float = 0) -> None:
        self._match, self._bots, self._delay = match, bots, delay
        self._changed = threading.Condition()
        self._bots_move_at: float | None = None

    def look(self, after: int, seconds: float) -> tuple[Json, list[Json]]:
        """The bots play only while this waits, and one of them at most is asked. Raises LoadError."""
        with self._changed:
            if seconds and self._match.referee.seq <= after:
                self._wait_or_ask_a_bot(seconds)
            return self._match.describe(0), self._match.log_told_to(0)[after:]

    def move(self, turn: int, action: str) -> int:
        with self._changed:
            try:
                self._match.move(0, action)
            except RulesError:
                raise KitError(f"Too late for `{action}`: the table has changed.") from None
            self._changed.notify_all()
            return self._match.referee.seq

    def resign(self) -> int:
        with self._changed:
            if not self._match.referee.over:
                self._match.resign(0)
            self._bots = {}
            self._changed.notify_all()
            return self._match.referee.seq

    def _wait_or_ask_a_bot(self, seconds: float) -> None:
        seq, seat = self._match.referee.seq, self._match.next_to_ask(list(self._bots))
        # The player's moves don't put the bots' off, or in a race they might never get one.
        self._bots_move_at = None if seat is None else self._bots_move_at or time.monotonic() + self._delay
        pause = self._bots_move_at - time.monotonic() if self._bots_move_at else seconds
        if seat is None or pause > 0:
            self._changed.wait(pause)
            return
        self._match.ask_seat(seat, self._bots[seat], log_mistake)
        if self._match.referee.seq > seq:  # a bot that lets a chance go by takes no time
            self._bots_move_at = None


def log_mistake(report: Report) -> None:
    logger.error("%s", report.text)


MatchConnection = ServerConnection | LocalConnection
