"""Time that the server was down is charged to no one.

Clocks run on *clock time*: wall time less all the downtime there has ever been. The web tier keeps a heartbeat, and
whoever finds a gap in it adds the gap to that total, which moves every deadline at once.
"""

import threading
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from .models import Heartbeat
from .times import now_ms, to_datetime, to_ms

PULSE_MS = 400
GAP_MS = 1500
RECONNECT_MS = 10_000
_TRUSTED_MS = 1000


class Uptime(NamedTuple):
    alive_at: int
    """The last moment at which a move could surely have arrived. Only deadlines up to it have been missed."""
    downtime: int


_lock = threading.Lock()
_last: Uptime | None = None


def pulse() -> Uptime:
    """Record that the web tier is up. For web processes only."""
    global _last
    with transaction.atomic():
        beats = Heartbeat.objects.select_for_update()
        beat, _ = beats.get_or_create(name=Heartbeat.WEB, defaults={"at": timezone.now()})
        now, before = now_ms(), to_ms(beat.at)
        if now - before > GAP_MS:
            beat.downtime_ms += now - before + RECONNECT_MS
        beat.at = to_datetime(max(now, before))
        beat.save(force_update=True)
    _last = Uptime(now, beat.downtime_ms)
    return _last


def in_request() -> Uptime:
    """For a request, which proves that the web tier is up now. Call it before taking any lock."""
    now, last = now_ms(), _last
    if last is None or not 0 <= now - last.alive_at < _TRUSTED_MS:
        with _lock:
            last = _last if _last is not last and _last is not None else pulse()
    return Uptime(max(now, last.alive_at), last.downtime)


def in_worker() -> Uptime:
    """For a task or a command, which must not take the web tier's word for granted."""
    beat = Heartbeat.objects.filter(name=Heartbeat.WEB).values_list("at", "downtime_ms").first()
    return Uptime(to_ms(beat[0]), beat[1]) if beat else Uptime(0, 0)


def heard(name: str) -> None:
    """Record that a worker or the scheduler is running."""
    beat = Heartbeat(name=name, at=timezone.now())
    Heartbeat.objects.bulk_create([beat], update_conflicts=True, unique_fields=["name"], update_fields=["at"])
