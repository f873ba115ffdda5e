"""The scheduler. It keeps no file, since the database knows what is due, and any number of them may run."""

import logging
from typing import Any

from celery import beat
from django.db import Error as DatabaseError
from django.db import connection

from common import uptime
from common.models import Heartbeat

logger = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        super().apply_entry(entry, producer)
        if entry.task == "runtime.heartbeat":
            try:
                uptime.heard(Heartbeat.SCHEDULER)
            except DatabaseError as error:
                logger.warning("The database is away: %s", error)
                connection.close()
