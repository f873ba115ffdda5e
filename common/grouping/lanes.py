"""Which requests may have the web process's threads, so that no kind of request crowds out the moves."""

import asyncio
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from common.limits import BODY_BYTES
from common.uptime import server_clock

from . import pauses

T = TypeVar("T")


class LaneName(Enum):
    """A view declares its lane with `@in_lane`, and an action of a ViewSet with `@action(lane=...)`."""

    ONE_MATCH = auto()
    """Moves and turns in one match. People play this way, so they never wait behind the queue of bots on /play."""
    PLAY = auto()
    """Moves and turns in all of a bot's matches at once."""
    SLOW = auto()
    """Work that keeps the processor busy, such as a replay. Threads share one core, so it gets only one."""
    HEALTH = auto()
    """Health checks, which have a thread of their own."""
    DEFAULT = auto()


def in_lane(name: LaneName, body_limit: int = BODY_BYTES) -> Callable[[T], T]:
    """A view with a larger `body_limit` reads `request.FILES` or the stream, as Django still limits `request.body`."""

    def mark(view: T) -> T:
        view.lane, view.body_limit = name, body_limit  # type: ignore[attr-defined]
        return view

    return mark


# These bound the time for which a shared transaction holds its locks.
GROUP_REQUESTS = 64
GROUP_BYTES = 64 * 1024
CROWD = 4  # requests
OVERDUE_SECONDS = 0.25


class _ThisThread(threading.local):
    group_ended = threading.Event()
    """Set once the requests that the thread is running have no more use for what they read. Outside a lane, never."""


this_thread = _ThisThread()


@dataclass(slots=True)
class _Job:
    work: Callable[[], Any]
    body_bytes: int
    answered: asyncio.Future[Any]
    overdue: bool = False
    result: Any = None
    error: Exception | None = None


def _answer(jobs: list[_Job]) -> None:
    for job in jobs:
        if job.answered.cancelled():
            continue
        if job.error:
            job.answered.set_exception(job.error)
        else:
            job.answered.set_result(job.result)


class Lane:
    """Lets its requests have only so many threads at once. The rest wait their turn here, in order.

    A lane that `carries_moves` counts its delays as lag, and runs the requests that queue together, to share their
    queries and commits. Few large groups cost less than many small ones, so while a crowd is running it takes another
    thread only for a request that is overdue, as behind a group that waits for a lock.
    """

    def __init__(self, pool: Executor, threads: int, *, carries_moves: bool = False) -> None:
        self._pool, self._free_threads, self._running = pool, max(1, threads), 0
        self._queue: deque[_Job] = deque()
        self.carries_moves = carries_moves

    async def run(self, work: Callable[[], T], body_bytes: int = 0) -> T:
        loop = asyncio.get_running_loop()
        answered: asyncio.Future[T] = loop.create_future()
        job = _Job(work, body_bytes, answered)
        self._queue.append(job)
        loop.call_soon(self._start_groups)  # not at once, so that requests that came with this one can join it
        timer = loop.call_later(OVERDUE_SECONDS, self._mark_overdue, job)
        try:
            with server_clock.lag.measure() if self.carries_moves else nullcontext():
                return await answered
        finally:
            timer.cancel()

    def _mark_overdue(self, job: _Job) -> None:
        job.overdue = True
        self._start_groups()

    def _start_groups(self) -> None:
        queue = self._queue
        while queue and self._free_threads and (self._running < CROWD or queue[0].overdue or not self.carries_moves):
            # While there is a thread for each, one's queries can overlap another's work.
            most = GROUP_REQUESTS if self.carries_moves and len(queue) > self._free_threads else 1
            group = [queue.popleft()]
            room = GROUP_BYTES - group[0].body_bytes
            while queue and len(group) < most and (room := room - queue[0].body_bytes) >= 0:
                group.append(queue.popleft())
            self._free_threads -= 1
            self._running += len(group)
            self._pool.submit(self._run_group, asyncio.get_running_loop(), group)

    def _run_group(self, loop: asyncio.AbstractEventLoop, group: list[_Job]) -> None:
        """In a thread of the pool."""
        finished: list[_Job] = []
        this_thread.group_ended = threading.Event()

        def run(job: _Job) -> None:
            try:
                job.result = job.work()
            except Exception as error:
                job.error = error
            finished.append(job)

        def hand_over() -> None:
            if finished:
                loop.call_soon_threadsafe(_answer, finished.copy())
                finished.clear()

        try:
            pauses.run_together(run, group, between_calls=hand_over)
        finally:
            this_thread.group_ended.set()
            loop.call_soon_threadsafe(self._end_group, len(group), finished)

    def _end_group(self, size: int, unanswered: list[_Job]) -> None:
        _answer(unanswered)
        self._free_threads += 1
        self._running -= size
        self._start_groups()


def make_lanes(threads: int) -> dict[LaneName, Lane]:
    pool = ThreadPoolExecutor(threads, thread_name_prefix="django")
    return {
        LaneName.ONE_MATCH: Lane(pool, threads, carries_moves=True),
        LaneName.PLAY: Lane(pool, threads - 1, carries_moves=True),
        LaneName.DEFAULT: Lane(pool, threads - 2),
        LaneName.SLOW: Lane(pool, 1),
        LaneName.HEALTH: Lane(ThreadPoolExecutor(1, thread_name_prefix="health"), 1),
    }
