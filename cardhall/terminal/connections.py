"""How the terminal reaches a person's match: in this process, against bots, or on a server."""

import logging
import threading
import time
from collections.abc import Mapping

from cardhall.bots.runners import LoadError
from cardhall.errors import KitError
from cardhall.local.loading import Bot
from cardhall.local.match import LocalMatch
from cardhall.online.client import Client, Json, path
from cardhall.rules import RulesError

logger = logging.getLogger(__name__)


class ServerConnection:
    def __init__(self, client: Client, match: str) -> None:
        self._client, self._route = client, path("matches", match)

    def wait_for_entries(self, after: int) -> tuple[Json, list[Json]]:
        """Wait for the match to get past this seq. Gives it, and its entries since."""
        match = self._client.call_with_retries("GET", self._route, after=after, wait=20)
        entries = self._client.pages(f"{self._route}/log", retry=True, after=after) if match["seq"] > after else ()
        return match, [entry for entry in entries if entry["seq"] <= match["seq"]]

    def move(self, turn: int, action: str) -> int:
        """Gives the match's seq after the move. Raises KitError if it is refused."""
        moved = self._client.call_with_retries("POST", f"{self._route}/moves", {"turn": turn, "action": action})
        return int(moved["seq"])

    def resign(self) -> int:
        return int(self._client.post(f"{self._route}/resign")["seq"])


class LocalConnection:
    """Bots wait `delay` seconds before a move, so that the person can follow, call and catch."""

    def __init__(self, match: LocalMatch, seat: int, bots: Mapping[int, Bot], delay: float) -> None:
        self._match, self._seat, self._bots, self._delay = match, seat, bots, delay
        self._changed = threading.Condition()
        self._resigned = False
        self._failure: LoadError | None = None
        threading.Thread(target=self._run_bots, daemon=True).start()

    def wait_for_entries(self, after: int) -> tuple[Json, list[Json]]:
        with self._changed:
            self._changed.wait_for(lambda: self._match.referee.seq > after or self._failure)
            if self._failure:
                raise self._failure
            return self._match.describe(self._seat), self._match.log_told_to(self._seat)[after:]

    def move(self, turn: int, action: str) -> int:
        with self._changed:
            try:
                self._match.move(self._seat, action)
            except RulesError:
                raise KitError(f"Too late for `{action}`: the table has changed.") from None
            self._changed.notify_all()
            return self._match.referee.seq

    def resign(self) -> int:
        with self._changed:
            if not self._match.referee.over:
                self._match.resign(self._seat)
            self._resigned = True
            self._changed.notify_all()
            return self._match.referee.seq

    def _run_bots(self) -> None:
        match, seats = self._match, list(self._bots)
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._over or match.next_to_ask(seats) is not None)
            time.sleep(self._delay)
            with self._changed:
                if self._over:
                    return
                seq = match.referee.seq
                # A bot that lets a chance go by takes no time.
                try:
                    while match.referee.seq == seq and (seat := match.next_to_ask(seats)) is not None:
                        match.ask_seat(seat, self._bots[seat], lambda report: logger.error("%s", report.text))
                except LoadError as problem:
                    self._failure = problem
                self._changed.notify_all()

    @property
    def _over(self) -> bool:
        return self._resigned or self._failure is not None or self._match.referee.over


MatchConnection = ServerConnection | LocalConnection
