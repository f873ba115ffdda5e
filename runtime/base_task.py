"""The base class of every Celery task."""

import logging
import time
from contextlib import suppress
from inspect import signature
from typing import Any

import celery
from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, close_old_connections

from common import health, log_context
from common.database import timeouts

from . import logs

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 4
_heartbeat_due: dict[str, float] = {}


class Task(celery.Task):  # type: ignore[type-arg]
    """Treats a task as Django does a request: its log lines name it, and a broken database connection is dropped.

    Every task also counts as a heartbeat of its queue, so a long queue that is moving is not taken for a stuck one.
    """

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        before = log_context.about.set(lambda: self._describe(args))
        close_old_connections()
        try:
            return self.run(*args, **kwargs)
        except Exception as error:
            close_old_connections()
            for failure in error.exceptions if isinstance(error, ExceptionGroup) else [error]:
                self._report(failure)
            raise
        finally:
            self._record_heartbeat()
            close_old_connections()
            log_context.about.reset(before)

    def _report(self, error: Exception) -> None:
        periodic = self.name in self.app.conf.beat_schedule
        if isinstance(error, OperationalError | InterfaceError):
            logger.warning("The database is away, so the sweep will begin this again: %s", error)
        else:
            logger.error("The task failed", exc_info=error, extra={logs.REPEATS: periodic})
        if periodic and not (timeouts.is_stall(error) or isinstance(error, InterfaceError)):
            with suppress(DatabaseError):
                health.record(health.FAILED + self.name)

    def _record_heartbeat(self) -> None:
        sent_to = (self.request.delivery_info or {}).get("routing_key") or ""
        queue, now = sent_to.partition(".")[0], time.monotonic()  # a worker's own queue counts as the shared one
        if queue and now >= _heartbeat_due.get(queue, now):
            _heartbeat_due[queue] = now + _HEARTBEAT_SECONDS
            with suppress(DatabaseError):
                health.record(health.queue_part(queue))

    def _describe(self, args: tuple[Any, ...]) -> dict[str, Any]:
        named = zip(signature(self.run).parameters, args, strict=False)
        return {"task": self.name, **{name.removesuffix("_id"): value for name, value in named if name.endswith("_id")}}
