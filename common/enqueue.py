"""Queueing Celery tasks. A message may be lost: the database says what is due, and the sweep finds it again."""

import logging
import time

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

_REST_SECONDS = 1
_resting_until = 0.0


def enqueue_on_commit(task: str, *args: str | int, queue: str | None = None) -> None:
    """Queue a task by name once the present transaction commits. A broker that is away never fails the caller."""
    transaction.on_commit(lambda: _send(task, args, queue))


def _send(task: str, args: tuple[str | int, ...], queue: str | None) -> None:
    global _resting_until
    if time.monotonic() < _resting_until:
        return
    try:
        current_app.send_task(task, args, queue=queue, retry=False, ignore_result=True)
    except Exception as error:
        logger.warning("Could not queue %s, so the sweep will: %r", task, error)
        _resting_until = time.monotonic() + _REST_SECONDS
