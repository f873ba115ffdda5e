"""Time during which the server could not take a move is charged to no one.

Match clocks run on *clock time*: wall time less all the downtime there has ever been. The web processes share a
heartbeat row. Whoever finds a gap in it adds the gap to that total, which moves every deadline at once.
"""

import logging
import threading
from datetime import timedelta
from typing import NamedTuple

from django.db import Error as DatabaseError
from django.db import OperationalError, connection, transaction
from django.db.models import F

from . import sql
from .database import outage
from .lag import LagMeter
from .models import Heartbeat
from .times import now_ms, to_datetime, to_ms

logger = logging.getLogger(__name__)

HEARTBEAT_MS = 400
GAP_MS = 1500
RECONNECT_MS = 10_000
"""Added after an outage, so that clients have time to come back."""
CLOCK_STEP_MS = 5000
"""If the wall clock steps back by less, or two machines differ by less, things are only delayed by that much."""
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


class ServerClock:
    """One web process's part in keeping clock time: its heartbeat, its lag, and the delays that it has caused."""

    def __init__(self) -> None:
        self.lag = LagMeter()
        self._last: Uptime | None = None
        self._stall: _Stall | None = None
        self._stall_lock = threading.Lock()

    def keep_alive(self) -> None:
        """The periodic heartbeat. Whether it can be written also tells requests whether to try the database."""
        try:
            with outage.probe():
                self.record_heartbeat()
        except DatabaseError:
            if pool := getattr(connection, "pool", None):
                pool.check()  # drops the dead connections, or each would fail a request once the database is back
            raise

    def record_heartbeat(self) -> Uptime:
        """It takes no lock that outlasts a statement, so a process that hangs in here holds up no other."""
        with self._stall_lock:
            stall, self._stall = self._stall, None
        try:
            while (recorded := self._try_to_record(stall)) is None:
                pass
        except BaseException:
            if stall:
                self.discount_server_delay(*stall)
            raise
        self._last = recorded
        return recorded

    def discount_server_delay(self, since: int, extra_ms: int = 0) -> None:
        """Take the time from `since` until the next heartbeat off every clock, and `extra_ms` besides."""
        with self._stall_lock:
            earlier = self._stall or _Stall(since, 0)
            self._stall = _Stall(min(since, earlier.since), max(extra_ms, earlier.extra_ms))
        self._last = None

    def now(self) -> Uptime:
        now, last = now_ms(), self._last
        if last and 0 <= now - last.alive_at < _TRUSTED_MS:
            return Uptime(now, last.downtime, max(last.lag_ms, self.lag.current_ms()))
        if outage.unwritable:
            raise OperationalError("The last heartbeat could not be written.")
        if not connection.in_atomic_block:
            return self.record_heartbeat()
        # A write inside a transaction would keep the row locked, and might be rolled back. The next heartbeat makes it.
        new = self._advance(row, now, self._stall) if (row := _read()) else Heartbeat()
        return Uptime(now, new.downtime_ms, new.lag_ms)

    def _try_to_record(self, stall: _Stall | None) -> Uptime | None:
        """None if another process wrote the row in the meantime."""
        row = _read() or Heartbeat.objects.get_or_create(name=Heartbeat.WEB, defaults={"at": to_datetime(now_ms())})[0]
        now = now_ms()
        new, step_back = self._advance(row, now, stall), to_ms(row.at) - now
        unchanged = Heartbeat.objects.filter(name=row.name, at=row.at, downtime_ms=row.downtime_ms)
        changes = {name: getattr(new, name) for name in ("at", "downtime_ms", "excused_until", "lag_ms", "lag_until")}
        if step_back > CLOCK_STEP_MS:
            with transaction.atomic():
                if written := unchanged.update(**changes):
                    _record_step_back(step_back)
        else:
            written = unchanged.update(**changes)
        return Uptime(now, new.downtime_ms, new.lag_ms) if written else None

    def _advance(self, row: Heartbeat, now: int, stall: _Stall | None) -> Heartbeat:
        at, downtime, discounted_until = to_ms(row.at), row.downtime_ms, row.excused_until
        if at - now > CLOCK_STEP_MS:
            downtime, at, discounted_until = downtime - (at - now), now, 0  # so that clock time does not step
        elif now - at > GAP_MS:
            downtime, discounted_until = downtime + now - at + RECONNECT_MS, now
        if stall:
            # Several requests and processes may report one stall. It counts once.
            reconnect = RECONNECT_MS if stall.since > discounted_until else 0
            downtime += max(0, now - max(stall.since, discounted_until)) + max(reconnect, stall.extra_ms)
            discounted_until = now
        new = Heartbeat(at=to_datetime(max(now, at)), downtime_ms=downtime, excused_until=discounted_until)
        new.lag_ms, new.lag_until = self.lag.current_ms(), now + _LAG_KEPT_MS
        if row.lag_ms > new.lag_ms and now < row.lag_until <= new.lag_until:  # another process is slower
            new.lag_ms, new.lag_until = row.lag_ms, row.lag_until
        return new


server_clock = ServerClock()
"""This process's clock. `runtime.background` starts its heartbeat, in web processes only."""


def in_request() -> Uptime:
    """For a request, which proves that the web tier is up now. Call it before taking any lock."""
    return server_clock.now()


def in_worker() -> Uptime:
    """For a task or a command, which must not assume that the web tier is up."""
    if (row := _read()) is None:
        return Uptime(0, 0)
    at, now = to_ms(row.at), now_ms()
    if at - now > CLOCK_STEP_MS:  # the wall clock has stepped back, and no web process has noticed yet
        return Uptime(now, row.downtime_ms - (at - now))
    return Uptime(at, row.downtime_ms, row.lag_ms)


def _read() -> Heartbeat | None:
    return next(iter(_HEARTBEATS.select("WHERE name = %s", [Heartbeat.WEB])), None)


def _record_step_back(step_ms: int) -> None:
    logger.warning("The wall clock has stepped back by %d seconds, or another machine's is ahead", step_ms // 1000)
    now, beats = to_datetime(now_ms()), Heartbeat.objects
    beats.filter(at__gt=now).update(at=F("at") - timedelta(milliseconds=step_ms))
    for name in (Heartbeat.CLOCK_STEP, Heartbeat.CLOCK_STEP_PENDING):
        beats.update_or_create(name=name, defaults={"at": now})
    beats.filter(name=Heartbeat.CLOCK_STEP).update(downtime_ms=F("downtime_ms") + step_ms)
