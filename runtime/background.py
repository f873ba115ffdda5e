"""What a web process does in the background: it keeps the heartbeat, and learns of moves made by other processes."""

import logging
import threading
from collections.abc import Callable

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection

from common import limits, uptime
from common.times import now_ms
from common.uptime import server_clock
from common.waiting import redis_listener, waiter_counts
from games import topics
from games.realtime import poll, revocation
from players.services import presence

from .proxy import ProxyWatch

logger = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = uptime.HEARTBEAT_MS / 1000
_PRESENCE_SECONDS, _PRESENCE_RETRY_SECONDS = 1, 0.1
# The clients of a web process that hangs hear nothing until their long polls time out. Only then do they try another.
_LOST_PROCESS_MS = (limits.WAIT_SECONDS + 15) * 1000

_stopping = threading.Event()


def start() -> None:
    heart = ProxyWatch(settings.PROXY_CHECK) if settings.PROXY_CHECK else server_clock
    jobs: dict[str, Callable[[], None]] = {
        "heartbeat": lambda: _repeat(heart.keep_alive, _HEARTBEAT_SECONDS),
        "presence": lambda: _repeat(_keep_waiters_online, _PRESENCE_RETRY_SECONDS),
        "revocation": lambda: _repeat(revocation.end_revoked_feeds, revocation.CHECK_SECONDS),
        "poll": lambda: _repeat(poll.Poll().look_while_needed, poll.SECONDS),
    }
    if settings.REDIS_URL:
        jobs["listen"] = lambda: redis_listener.listen(_stopping)
        jobs["peers"] = _watch_other_web_processes
    for name, job in jobs.items():
        threading.Thread(target=job, name=name, daemon=True).start()


def stop() -> None:
    _stopping.set()


def _repeat(job: Callable[[], None], seconds: float) -> None:
    while not _stopping.wait(seconds):
        try:
            job()
        except Exception as error:
            logger.warning("Background work failed: %r", error, exc_info=not isinstance(error, DatabaseError))
            connection.close()
            _stopping.wait(0.5)
        else:
            connection.close_if_unusable_or_obsolete()


def _watch_other_web_processes() -> None:
    while not _stopping.wait(_HEARTBEAT_SECONDS):
        if waiter_counts.share():
            logger.warning("Another web process has died or hung, so every clock gets time for its clients to leave it")
            server_clock.discount_server_delay(now_ms() - waiter_counts.STALE_SECONDS * 1000, extra_ms=_LOST_PROCESS_MS)
    waiter_counts.withdraw()


def _keep_waiters_online() -> None:
    presence.skipped.wait(_PRESENCE_SECONDS)
    presence.skipped.clear()
    presence.still_waiting(topics.watched()[0])
