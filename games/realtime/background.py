"""What a web process does in the background: it keeps the heartbeat, and learns of moves made by other processes."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from common import limits, redis, uptime
from common.database import outage, timeouts
from common.times import now_ms
from common.waiting import notifications, waiter_counts
from games import topics
from games.models import Match
from games.services import sessions
from games.storage import match_cache
from games.storage import matches as stored
from players.services import presence

from . import revocation

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.04
# With Redis the poll only catches a notification that was lost.
_SAFETY_POLL = timedelta(seconds=1)
# A change is stamped before its commit, so it can come to light a little late.
_OVERLAP = timedelta(seconds=2) + sessions.SLACK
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
        "poll": lambda: _repeat(_Poll().look_while_needed, _POLL_SECONDS),
    }
    if settings.REDIS_URL:
        jobs["listen"] = lambda: notifications.listen(stopping)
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


class _Poll:
    """Finds the matches that other processes have changed, by reading the database."""

    def __init__(self) -> None:
        self._looked_at = timezone.now()
        self._known: set[tuple[str, int]] = set()

    def look_while_needed(self) -> None:
        notifications.subscribed.clear()
        if not notifications.has_subscribers():
            notifications.subscribed.wait()
            self._looked_at = timezone.now()  # a subscriber reads what came before by itself
        else:
            self.look()

    def look(self) -> None:
        now = timezone.now()
        self._looked_at = min(self._looked_at, now)  # the wall clock may have stepped back
        if notifications.listening.is_set() and not redis.is_away() and now - self._looked_at < _SAFETY_POLL:
            return
        if notifications.has_subscribers():
            latest = set(Match.objects.filter(changed_at__gte=self._looked_at - _OVERLAP).values_list("id", "revision"))
            elsewhere = [
                match_id for match_id, revision in latest - self._known if not match_cache.has(match_id, revision)
            ]
            notifications.notify_this_process(
                {topic for match in stored.read(elsewhere) for topic in topics.news_of(match)}
            )
            self._known = latest
        self._looked_at = now
