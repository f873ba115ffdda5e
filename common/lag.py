"""Lag: the longest that a move, or the news of a turn, has lately spent inside this web process.

The web processes share it through the heartbeat, and `common.uptime` keeps it off the players' clocks.
"""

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

_lock = threading.Lock()
_in_progress: dict[object, float] = {}
# (when it ended, how long it took), each shorter than the one before, so the first is the longest.
_finished: deque[tuple[float, float]] = deque()


@contextmanager
def measured() -> Iterator[None]:
    """Put this around a request's wait for a thread and its work there, but not its wait for news."""
    token = object()
    with _lock:
        began = _in_progress[token] = time.monotonic()
    try:
        yield
    finally:
        with _lock:
            del _in_progress[token]
            now = time.monotonic()
            while _finished and _finished[-1][1] <= now - began:
                _finished.pop()
            _finished.append((now, now - began))


def current_ms() -> int:
    """It counts the requests that are still waiting, so it rises as soon as a queue forms."""
    with _lock:
        now = time.monotonic()
        while _finished and _finished[0][0] < now - REMEMBERED_SECONDS:
            _finished.popleft()
        seconds = max(_finished[0][1] if _finished else 0, now - next(iter(_in_progress.values()), now))
    return min(round(seconds * 1000), _MOST_MS) if seconds * 1000 > IGNORED_MS else 0
