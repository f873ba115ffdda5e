"""A worker's own queue of jobs, in which owners share the CPU equally.

A broker's queue is first come, first served, so one owner's hundred matches would hold up everyone behind them. A
worker therefore takes each message at once, and chooses among the jobs here. They are only in memory: the worker
renews them in the database while it holds them, and if it dies the sweep queues them again.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.db import close_old_connections, connection

from cardhall.sandbox import cpu_seconds

logger = logging.getLogger(__name__)

Key = TypeVar("Key", bound=Hashable)
_HALF_LIFE_SECONDS = 30
# While other jobs are waiting too, those of low priority get this much of the CPU.
_LOW_PRIORITY_SHARE = 0.2


@dataclass
class _Job:
    owners: frozenset[int]
    low_priority: bool
    started: bool = False
    running: bool = False
    added_again: bool = False


class FairQueue(Generic[Key]):
    """It has no threads for jobs: a thread that adds one runs jobs until none is left, if there is a free slot.

    `run` does a slice of a job, and says whether there is more to do. At most `most_started` jobs of each priority
    are part done, since each keeps instances in memory.
    """

    def __init__(
        self,
        run: Callable[[Key], bool | None],
        renew: Callable[[Collection[Key]], object],
        *,
        slots: int,
        slots_per_owner: int,
        renew_seconds: float,
        most_started: int = 16,
    ) -> None:
        self._run, self._renew, self._renew_seconds = run, renew, renew_seconds
        self.slots, self._slots_per_owner, self._most_started = slots, slots_per_owner, most_started
        self._lock = threading.Lock()
        self._jobs: dict[Key, _Job] = {}
        self._used: dict[int, float] = {}  # each owner's recent CPU seconds
        self._decayed_at = time.monotonic()
        self._owed_to_low_priority = 0.0  # CPU seconds
        self._renewing = False

    @property
    def is_idle(self) -> bool:
        return not self._jobs

    def add(self, key: Key, owners: Collection[int], *, low_priority: bool = False) -> None:
        with self._lock:
            job = self._jobs.setdefault(key, _Job(frozenset(owners), low_priority))
            job.added_again = job.running
            if not self._renewing:
                self._renewing = True
                threading.Thread(target=self._keep_renewing, name="hosted-renewal", daemon=True).start()
        while (taken := self._take()) is not None:
            self._run_slice(*taken)

    def _take(self) -> tuple[Key, _Job] | None:
        with self._lock:
            running = [job for job in self._jobs.values() if job.running]
            if len(running) >= self.slots:
                return None
            by_owner = Counter(owner for job in running for owner in job.owners)
            started = Counter(job.low_priority for job in self._jobs.values() if job.started)
            ready = [
                (key, job)
                for key, job in self._jobs.items()
                if not job.running
                and (job.started or started[job.low_priority] < self._most_started)
                and all(by_owner[owner] < self._slots_per_owner for owner in job.owners)
            ]
            if not ready:
                return None
            key, job = min(ready, key=lambda each: self._rank(each[1]))
            job.started = job.running = True
            return key, job

    def _rank(self, job: _Job) -> tuple[bool, float, bool]:
        """Among equals, finish what is begun, and then take the oldest."""
        waits = job.low_priority != (self._owed_to_low_priority > 0)
        return waits, max((self._used.get(owner, 0) for owner in job.owners), default=0), not job.started

    def _run_slice(self, key: Key, job: _Job) -> None:
        began, more = cpu_seconds(), False
        try:
            more = bool(self._run(key))
        except Exception:
            logger.exception("A hosted job failed, and the sweep will queue it again: %s", key)
            close_old_connections()
        finally:
            with self._lock:
                self._charge(job, cpu_seconds() - began)
                if not (more or job.added_again):
                    del self._jobs[key]
                job.running = job.added_again = False

    def _charge(self, job: _Job, seconds: float) -> None:
        now, owners = time.monotonic(), job.owners
        # Neither priority can save up more than a second while the other has no work.
        owed = self._owed_to_low_priority + seconds * (_LOW_PRIORITY_SHARE - job.low_priority)
        self._owed_to_low_priority = min(max(owed, -1), 1)
        if now - self._decayed_at > 1:
            factor, self._decayed_at = 0.5 ** ((now - self._decayed_at) / _HALF_LIFE_SECONDS), now
            self._used = {owner: used * factor for owner, used in self._used.items() if used * factor > 0.001}
        for owner in owners:
            self._used[owner] = self._used.get(owner, 0) + seconds / len(owners)

    def _keep_renewing(self) -> None:
        while True:
            time.sleep(self._renew_seconds)
            with self._lock:
                if not self._jobs:
                    self._renewing = False
                    return
                keys = list(self._jobs)
            try:
                self._renew(keys)
            except Exception as error:
                logger.warning("Could not renew hosted jobs, so another worker may be given them too: %r", error)
            finally:
                connection.close()
