"""Playing by dialling out: all of a bot's matches through `POST /play`, with no public address."""

import threading
import time

from .client import Client, Json, Patience, Unavailable
from .desk import Desk

# A reply can be lost without a word. A poll and its slack together stay inside a tournament's time bank.
_POLL_SECONDS = 10
_SLACK_SECONDS = 5
# How long ready moves wait for thoughts that are about to finish, so that they share a call.
_GATHER_SECONDS = 0.01
_TRY_AGAIN = ("busy", "rate_limited")


class Dialler:
    """Keeps one long poll open. Moves ride on the next poll, or go by a second, quick call if one is waiting."""

    def __init__(self, client: Client, desk: Desk) -> None:
        self._client, self._desk = client, desk
        self._open: set[int] = set()
        """The `wait` of each call in flight."""
        self._patience = Patience()
        self._not_before = 0.0
        self._failure: BaseException | None = None

    def run(self, matches: int | None = None) -> None:
        """Play until that many matches have ended, or for ever. Raises Refused if the server turns the key away."""
        desk = self._desk
        with desk.changed:
            while matches is None or desk.ended < matches:
                if self._failure:
                    raise self._failure
                if (pause := self._not_before - time.monotonic()) > 0:
                    desk.changed.wait(pause)
                elif _POLL_SECONDS not in self._open:
                    self._send(_POLL_SECONDS)
                elif desk.has_moves and 0 not in self._open:
                    self._send(0)
                else:
                    desk.changed.wait()

    def _send(self, wait: int) -> None:
        desk = self._desk
        desk.changed.wait_for(lambda: not desk.thinking, _GATHER_SECONDS)
        request = {"moves": desk.take_moves(), "seen": desk.seen(), "wait": wait}
        self._open.add(wait)
        threading.Thread(target=self._call, args=(request,), daemon=True).start()

    def _call(self, request: Json) -> None:
        desk = self._desk
        try:
            reply = self._client.call("POST", "/play", request, timeout=request["wait"] + _SLACK_SECONDS)
            with desk.changed:
                self._hear(request["moves"], reply)
        except Unavailable as problem:
            with desk.changed:
                self._retry(request["moves"], problem)
        except Exception as problem:
            self._failure = problem
        finally:
            with desk.changed:
                self._open.remove(request["wait"])
                desk.changed.notify_all()

    def _hear(self, moves: list[Json], reply: Json) -> None:
        put_off = {result["match"] for result in reply["results"] if result.get("code") in _TRY_AGAIN}
        if put_off:
            self._retry([move for move in moves if move["match"] in put_off], Unavailable("The server is busy."))
        else:
            self._patience.reset()
        self._desk.hear(reply)

    def _retry(self, moves: list[Json], problem: Unavailable) -> None:
        self._desk.send_again(move["match"] for move in moves)
        self._not_before = time.monotonic() + self._patience.after(problem)
