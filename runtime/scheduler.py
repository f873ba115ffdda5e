"""Queues the periodic tasks. It keeps no file, since the database knows what is due, and any number may run.

It stands in for `celery beat`, which stalls when the wall clock steps back.
"""

import logging
import time
from itertools import count
from typing import Any

from celery import Celery
from django.db import Error as DatabaseError
from django.db import connection

from common import health
from common.database import timeouts
from common.models import Heartbeat

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 5


def run(app: Celery) -> None:
    timeouts.use(timeouts.WORKER)
    for second in count():
        tick(app, second)
        time.sleep(1 - time.monotonic() % 1)


def tick(app: Celery, second: int) -> None:
    """Send each task of `beat_schedule` that is due at this second of the run."""
    for entry in app.conf.beat_schedule.values():
        if second % entry["schedule"] == 0:
            _send(app, entry["task"], entry["options"])
    if second % _HEARTBEAT_SECONDS == 0:
        try:
            health.record(Heartbeat.SCHEDULER)
        except DatabaseError as error:
            logger.warning("The database is away: %s", error)
            connection.close()


def _send(app: Celery, task: str, options: dict[str, Any]) -> None:
    try:
        # A queue with messages needs no heartbeat task, and in one with no worker they would pile up for ever.
        if task != "runtime.heartbeat" or _is_empty(app, options["queue"]):
            app.send_task(task, retry=False, ignore_result=True, **options)
    except Exception as error:
        logger.warning("Could not queue %s: %r", task, error)


def _is_empty(app: Celery, queue: str) -> bool:
    with app.producer_or_acquire() as producer:
        channel: Any = producer.connection.default_channel
        return not channel.queue_declare(queue).message_count
