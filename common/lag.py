"""Lag: the longest that a move, or the news of a turn, has lately spent inside this web process."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

REMEMBERED_SECONDS = 30
IGNORED_MS = 100
"""A server that is keeping up stays under this, and its clocks are then exact."""
OVERLOADED_MS = 2000
"""Past this, tournaments and the ladder give no bot a second match."""
_MOST_MS = 10_000  # a longer wait is an outage, which stops the clocks outright


class LagMeter:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._in_progress: dict[object, float] = {}
        # (when it ended, how long it took), each shorter than the one before, so the first is the longest.
        self._finished: deque[tuple[float, float]] = deque()

    @contextmanager
    def measure(self) -> Iterator[None]:
        """Put this around a request's wait for a thread and its work there, but not its wait for news."""
        token = object()
        with self._lock:
            began = self._in_progress[token] = time.monotonic()
        try:
            yield
        finally:
            with self._lock:
                del self._in_progress[token]
                now = time.monotonic()
                while self._finished and self._finished[-1][1] <= now - began:
                    self._finished.pop()
                self._finished.append((now, now - began))

    def current_ms(self) -> int:
        """It counts the requests that are still waiting, so it rises as soon as a queue forms."""
        with self._lock:
            now, finished = time.monotonic(), self._finished
            while finished and finished[0][0] < now - REMEMBERED_SECONDS:
                finished.popleft()
            seconds = max(finished[0][1] if finished else 0, now - next(iter(self._in_progress.values()), now))
        return min(round(seconds * 1000), _MOST_MS) if seconds * 1000 > IGNORED_MS else 0
