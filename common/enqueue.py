"""Queueing Celery tasks. A message may be lost: the database says what is due, and the sweep finds it again."""

import logging

from celery import current_app
from django.db import transaction

from . import redis

logger = logging.getLogger(__name__)


def enqueue_on_commit(task: str, *args: str | int, queue: str | None = None) -> None:
    """Queue a task by name once the present transaction commits. A broker that is away never fails the caller."""
    transaction.on_commit(lambda: _send(task, args, queue))


def _send(task: str, args: tuple[str | int, ...], queue: str | None) -> None:
    if redis.is_away():
        return
    try:
        current_app.send_task(task, args, queue=queue, retry=False, ignore_result=True)
    except Exception as error:
        logger.warning("Could not queue %s, so the sweep will: %r", task, error)
        redis.mark_away()
