"""Whether each part of the service works. /readyz, the metrics and the dashboard all read it from here."""

import math
import shutil
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from . import uptime
from .models import Heartbeat

SILENT_SECONDS = 15
FULL_DISK_BYTES = 16 * 2**20
FAILED = "failed "
"""With a periodic task's name, the name of the heartbeat that says when it last failed."""


def record(name: str) -> None:
    beat = Heartbeat(name=name, at=timezone.now())
    Heartbeat.objects.bulk_create([beat], update_conflicts=True, unique_fields=["name"], update_fields=["at"])


def queue_part(queue: str) -> str:
    """The name of the heartbeat that says that a worker has finished a task from this queue."""
    return f"{queue} queue"


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_FOLDER).free


def disk_problem() -> str | None:
    return "The disk that holds the data folder is full." if free_bytes() < FULL_DISK_BYTES else None


class Health:
    """The heartbeats as they are now."""

    def __init__(self) -> None:
        self.beats = Heartbeat.objects.in_bulk()
        self.now = timezone.now()
        self.queues = {queue: queue_part(queue) for queue in settings.CELERY_TASK_QUEUES}

    def age(self, part: str) -> float:
        """The seconds since a part's last heartbeat, which are infinite if it has never had one."""
        return abs(self.now - self.beats[part].at).total_seconds() if part in self.beats else math.inf

    def heard(self, part: str) -> bool:
        return self.age(part) <= SILENT_SECONDS

    @property
    def lag_ms(self) -> int:
        """The longest that a move has lately waited in a web process. Lag is no reason to take one out of service."""
        return self.beats[Heartbeat.WEB].lag_ms if Heartbeat.WEB in self.beats else 0

    @property
    def clock_is_unsteady(self) -> bool:
        ahead = self.now + timedelta(milliseconds=uptime.CLOCK_STEP_MS)
        return self.heard(Heartbeat.CLOCK_STEP) or any(beat.at > ahead for beat in self.beats.values())

    def problems(self) -> list[str]:
        """In an operator's words, causes before their effects."""
        found = [problem] if (problem := disk_problem()) else []
        if self.clock_is_unsteady:
            found.append("The wall clock has just stepped back, or the machines' clocks disagree.")
        if self.heard(Heartbeat.PROXY_DOWN):
            found.append("The proxy has not answered at CARDHALL_PROXY_CHECK, so the clocks stand still.")
        if not self.heard(Heartbeat.SCHEDULER):
            found.append("Nothing has been heard lately from the scheduler.")
        if silent := [queue for queue, part in self.queues.items() if not self.heard(part)]:
            found.append(f"No worker has finished a task lately from these queues: {', '.join(silent)}.")
        for name in sorted(self.beats):
            if name.startswith(FAILED) and self.heard(name):
                found.append(f"The task {name.removeprefix(FAILED)} is failing. The worker's log says why.")
        return found
