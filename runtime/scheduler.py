"""Queues the periodic tasks. It keeps no file, since the database knows what is due, and any number may run.

It stands in for `celery beat`, which stalls when the wall clock steps back.
"""

import logging
import time
from typing import Any, NoReturn

from celery import Celery
from django.db import Error as DatabaseError
from django.db import connection

from common import health
from common.database import timeouts
from common.models import Heartbeat

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 5


class Scheduler:
    """Sends each task of `beat_schedule` at its interval on the monotonic clock."""

    def __init__(self, app: Celery) -> None:
        self.app = app
        self._next_at: dict[str, float] = {}

    def run(self) -> NoReturn:
        timeouts.use(timeouts.WORKER)
        while True:
            time.sleep(self.tick())

    def tick(self) -> float:
        """Returns the seconds until the next tick."""
        now = time.monotonic()
        for name, entry in self.app.conf.beat_schedule.items():
            if self._is_due(name, entry["schedule"], now):
                self._send(entry["task"], entry["options"])
        if self._is_due(Heartbeat.SCHEDULER, _HEARTBEAT_SECONDS, now):
            self._record_heartbeat()
        return max(0, min(self._next_at.values()) - time.monotonic())

    def _is_due(self, name: str, seconds: float, now: float) -> bool:
        if due := self._next_at.get(name, now) <= now:
            self._next_at[name] = (now // seconds + 1) * seconds  # on a grid, so that one wake-up serves several
        return due

    def _send(self, task: str, options: dict[str, Any]) -> None:
        try:
            # A queue with messages needs no heartbeat task, and in one with no worker they would pile up for ever.
            if task != "runtime.heartbeat" or self._is_empty(options["queue"]):
                self.app.send_task(task, retry=False, ignore_result=True, **options)
        except Exception as error:
            logger.warning("Could not queue %s: %r", task, error)

    def _is_empty(self, queue: str) -> bool:
        with self.app.producer_or_acquire() as producer:
            channel: Any = producer.connection.default_channel
            return not channel.queue_declare(queue).message_count

    def _record_heartbeat(self) -> None:
        try:
            health.record(Heartbeat.SCHEDULER)
        except DatabaseError as error:
            logger.warning("The database is away: %s", error)
            connection.close()
