"""Time during which the server could not take a move is charged to no one.

Match clocks run on *clock time*: wall time less all the downtime there has ever been. The web processes share a
heartbeat row. Whoever finds a gap in it adds the gap to that total, which moves every deadline at once.
"""

import threading
from typing import NamedTuple

from django.db import OperationalError, connection, transaction

from . import clock_steps, lag, sql
from .database import outage
from .models import Heartbeat
from .times import now_ms, to_datetime, to_ms

HEARTBEAT_MS = 400
GAP_MS = 1500
RECONNECT_MS = 10_000
"""Added after an outage, so that clients have time to come back."""
_TRUSTED_MS = 1000
# Read by every task that plays, and several times a second while idle: 0.05 ms this way, 0.35 ms through the ORM.
_HEARTBEATS = sql.Rows(Heartbeat)
_LAG_KEPT_MS = 2000


class Uptime(NamedTuple):
    alive_at: int
    """The last moment at which a move could surely have arrived. Only deadlines up to it have been missed."""
    downtime: int
    lag_ms: int = 0

    @property
    def grace_ms(self) -> int:
        """Taken off each move's time. A turn meets our queues three times: saved, sent, and answered."""
        return 3 * self.lag_ms


class _Stall(NamedTuple):
    """Trouble that this process saw while the heartbeat went on."""

    since: int
    extra_ms: int


_last: Uptime | None = None
_stall: _Stall | None = None
_stall_lock = threading.Lock()


def record_heartbeat() -> Uptime:
    """Record that the web tier is up. For web processes only.

    It takes no lock that outlasts a statement, so a process that hangs in here holds up no other.
    """
    global _last, _stall
    with _stall_lock:
        stall, _stall = _stall, None
    try:
        while (recorded := _try_to_record(stall)) is None:
            pass
    except BaseException:
        if stall:
            excuse(*stall)
        raise
    _last = recorded
    return recorded


def excuse(since: int, extra_ms: int = 0) -> None:
    """Take the time from `since` until the next heartbeat off every clock, and `extra_ms` besides."""
    global _last, _stall
    with _stall_lock:
        earlier = _stall or _Stall(since, 0)
        _stall = _Stall(min(since, earlier.since), max(extra_ms, earlier.extra_ms))
    _last = None


def in_request() -> Uptime:
    """For a request, which proves that the web tier is up now. Call it before taking any lock."""
    now, last = now_ms(), _last
    if last is None or not 0 <= now - last.alive_at < _TRUSTED_MS:
        if outage.unwritable:
            raise OperationalError("The last heartbeat could not be written.")
        # A write inside a transaction would keep the row locked, and might be rolled back. The next heartbeat makes it.
        return _as_if_recorded() if connection.in_atomic_block else record_heartbeat()
    return Uptime(now, last.downtime, max(last.lag_ms, lag.current_ms()))


def in_worker() -> Uptime:
    """For a task or a command, which must not assume that the web tier is up."""
    if (row := _read()) is None:
        return Uptime(0, 0)
    at, now = to_ms(row.at), now_ms()
    if at - now > clock_steps.LEAST_MS:  # the wall clock has stepped back, and no web process has noticed yet
        return Uptime(now, row.downtime_ms - (at - now))
    return Uptime(at, row.downtime_ms, row.lag_ms)


def _read() -> Heartbeat | None:
    return next(iter(_HEARTBEATS.select("WHERE name = %s", [Heartbeat.WEB])), None)


def _as_if_recorded() -> Uptime:
    row, now = _read(), now_ms()
    new = _advance(row, now, _stall) if row else Heartbeat()
    return Uptime(now, new.downtime_ms, new.lag_ms)


def _try_to_record(stall: _Stall | None) -> Uptime | None:
    """None if another process wrote the row in the meantime."""
    row = _read() or Heartbeat.objects.get_or_create(name=Heartbeat.WEB, defaults={"at": to_datetime(now_ms())})[0]
    now = now_ms()
    new, step_back = _advance(row, now, stall), to_ms(row.at) - now
    unchanged = Heartbeat.objects.filter(name=row.name, at=row.at, downtime_ms=row.downtime_ms)
    changes = {name: getattr(new, name) for name in ("at", "downtime_ms", "excused_until", "lag_ms", "lag_until")}
    if step_back > clock_steps.LEAST_MS:
        with transaction.atomic():
            if written := unchanged.update(**changes):
                clock_steps.shift_deadlines(step_back)
    else:
        written = unchanged.update(**changes)
    return Uptime(now, new.downtime_ms, new.lag_ms) if written else None


def _advance(row: Heartbeat, now: int, stall: _Stall | None) -> Heartbeat:
    at, downtime, excused_until = to_ms(row.at), row.downtime_ms, row.excused_until
    if at - now > clock_steps.LEAST_MS:
        downtime, at, excused_until = downtime - (at - now), now, 0  # so that clock time does not step
    elif now - at > GAP_MS:
        downtime, excused_until = downtime + now - at + RECONNECT_MS, now
    if stall:
        since, extra_ms = stall
        # Several requests and processes may report one stall. It counts once.
        reconnect = RECONNECT_MS if since > excused_until else 0
        downtime += max(0, now - max(since, excused_until)) + max(reconnect, extra_ms)
        excused_until = now
    new = Heartbeat(at=to_datetime(max(now, at)), downtime_ms=downtime, excused_until=excused_until)
    new.lag_ms, new.lag_until = lag.current_ms(), now + _LAG_KEPT_MS
    if row.lag_ms > new.lag_ms and now < row.lag_until <= new.lag_until:  # another process is slower
        new.lag_ms, new.lag_until = row.lag_ms, row.lag_until
    return new
