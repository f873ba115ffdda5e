"""Which requests may have the web process's threads, so that no kind of request crowds out the moves."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext

from common import lag

_ONE_MATCH = re.compile(r"/api/v1/matches/[^/]+(/moves|/stream)?/?")
_REPLAY = re.compile(r"/replay|/replay/positions|/matches/[^/]+/positions")
_PLAY = ("/api/v1/play", "/api/v1/play/")


class Lane:
    """Lets only so many of its requests at the threads at once. The rest wait their turn here, in order."""

    def __init__(self, threads: int, *, on_the_clock: bool = False) -> None:
        self._places = asyncio.Semaphore(max(1, threads))
        self.on_the_clock = on_the_clock
        """Its requests carry moves or turns, so their delays count as lag."""

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        with lag.measured() if self.on_the_clock else nullcontext():
            async with self._places:
                yield


class Lanes:
    def __init__(self, threads: int) -> None:
        # People move one match at a time, so they never wait behind the queue of bots on /play.
        self.one_match = Lane(threads, on_the_clock=True)
        self.play = Lane(threads - 1, on_the_clock=True)
        self.other = Lane(threads - 2)
        self.backlog = Lane(1)
        """Replays, and the further pieces of a long log. Threads share one core, so a second slows the moves."""

    def of(self, path: str) -> Lane:
        if path in _PLAY:
            return self.play
        if _REPLAY.fullmatch(path):
            return self.backlog
        return self.one_match if _ONE_MATCH.fullmatch(path) else self.other
