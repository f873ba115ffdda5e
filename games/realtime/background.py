"""What a web process does in the background: it keeps the heartbeat, and learns of moves made by other processes."""

import logging
import threading
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from common import limits, uptime
from common.database import outage, timeouts
from common.times import now_ms
from common.waiting import notifications, redis_listener, waiter_counts
from games import topics
from players.services import presence

from . import poll, revocation

logger = logging.getLogger(__name__)

_PRESENCE_SECONDS = 1
# The clients of a web process that hangs hear nothing until their long polls time out. Only then do they try another.
_LOST_PROCESS_MS = (limits.WAIT_SECONDS + 15) * 1000

stopping = threading.Event()


def start() -> None:
    outage.request_stalled.connect(_excuse_stall)
    heartbeat_seconds = uptime.HEARTBEAT_MS / 1000
    jobs: dict[str, Callable[[], None]] = {
        "heartbeat": lambda: _repeat(_record_heartbeat, heartbeat_seconds),
        "presence": lambda: _repeat(_keep_waiters_online, _PRESENCE_SECONDS),
        "revocation": lambda: _repeat(revocation.end_revoked_feeds, revocation.CHECK_SECONDS),
        "poll": lambda: _repeat(poll.Poll().look_while_needed, poll.SECONDS),
    }
    if settings.REDIS_URL:
        jobs["listen"] = lambda: redis_listener.listen(stopping)
        jobs["peers"] = _watch_other_web_processes
    for name, job in jobs.items():
        threading.Thread(target=job, name=name, daemon=True).start()


def _repeat(job: Callable[[], None], seconds: float) -> None:
    while not stopping.wait(seconds):
        try:
            job()
        except Exception as error:
            logger.warning("Background work failed: %r", error, exc_info=not isinstance(error, DatabaseError))
            connection.close()
            stopping.wait(0.5)
        else:
            connection.close_if_unusable_or_obsolete()


def _record_heartbeat() -> None:
    try:
        with outage.probe():
            uptime.record_heartbeat()
    except DatabaseError:
        if pool := getattr(connection, "pool", None):
            pool.check()  # drops the dead connections, or each would fail a request once the database is back
        raise


def _excuse_stall(**_: object) -> None:
    uptime.excuse(since=now_ms() - max(timeouts.WEB.row_lock, timeouts.WEB.sqlite_lock) * 1000)


def _watch_other_web_processes() -> None:
    while not stopping.wait(uptime.HEARTBEAT_MS / 1000):
        if waiter_counts.share():
            logger.warning("Another web process has died or hung, so every clock gets time for its clients to leave it")
            uptime.excuse(since=now_ms() - waiter_counts.STALE_SECONDS * 1000, extra_ms=_LOST_PROCESS_MS)
    waiter_counts.withdraw()


def _keep_waiters_online() -> None:
    if waiting := topics.players_in(notifications.topics()):
        presence.still_waiting(waiting)
