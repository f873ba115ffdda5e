"""Playing by long polling: all of a bot's matches through `POST /play`, with no public address."""

import threading
import time

from .bot_session import BotSession
from .client import Backoff, Client, Json, Unavailable

# A reply can be lost with no error. A poll and its slack together are shorter than a tournament's time bank.
_POLL_SECONDS = 10
_SLACK_SECONDS = 5
# How long ready moves wait for the bot's other answers, so that they share a call.
_GATHER_SECONDS = 0.01
_TRY_AGAIN = ("busy", "rate_limited")


class Poller:
    """Keeps one long poll open. Moves go with the next poll, or in a second call if a poll is open already."""

    def __init__(self, client: Client, session: BotSession) -> None:
        self._client, self._session = client, session
        self._open: set[int] = set()
        """The `wait` of each call in flight."""
        self._backoff = Backoff()
        self._not_before = 0.0
        self._failure: BaseException | None = None

    def run(self, matches: int | None = None) -> None:
        """Play until that many matches have ended, or for ever. Raises Refused if the server refuses the key."""
        session = self._session
        with session.changed:
            while matches is None or session.ended < matches:
                if failure := self._failure or session.failure:
                    raise failure
                if (pause := self._not_before - time.monotonic()) > 0:
                    session.changed.wait(pause)
                elif _POLL_SECONDS not in self._open:
                    self._send(_POLL_SECONDS)
                elif session.has_moves and 0 not in self._open:
                    self._send(0)
                else:
                    session.changed.wait()

    def _send(self, wait: int) -> None:
        session = self._session
        session.changed.wait_for(lambda: not session.thinking, _GATHER_SECONDS)
        request = {"moves": session.take_moves(), "seen": session.seen(), "wait": wait}
        self._open.add(wait)
        threading.Thread(target=self._call, args=(request,), daemon=True).start()

    def _call(self, request: Json) -> None:
        session = self._session
        try:
            reply = self._client.call("POST", "/play", request, timeout=request["wait"] + _SLACK_SECONDS)
            with session.changed:
                self._receive(request["moves"], reply)
        except Unavailable as problem:
            with session.changed:
                self._retry(request["moves"], problem)
        except Exception as problem:
            self._failure = problem
        finally:
            with session.changed:
                self._open.remove(request["wait"])
                session.changed.notify_all()

    def _receive(self, moves: list[Json], reply: Json) -> None:
        deferred = {result["match"] for result in reply["results"] if result.get("code") in _TRY_AGAIN}
        if deferred:
            self._retry([move for move in moves if move["match"] in deferred], Unavailable("The server is busy."))
        else:
            self._backoff.reset()
        self._session.receive(reply)

    def _retry(self, moves: list[Json], problem: Unavailable) -> None:
        self._session.send_again(move["match"] for move in moves)
        self._not_before = time.monotonic() + self._backoff.after(problem)
