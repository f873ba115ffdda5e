"""What a web process does in the background: it keeps the heartbeat, and hears of moves made by other processes."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from common import uptime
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
# With Redis the poll only catches an announcement that was lost.
_SAFETY_POLL = timedelta(seconds=1)
# A change is stamped before its commit, so it can come to light a little late.
_OVERLAP = timedelta(seconds=2) + sessions.SLACK
_PRESENCE_SECONDS = 1
_OUTAGE_SECONDS = 0.005

stopping = threading.Event()


def start() -> None:
    jobs: list[Callable[[], None]] = [
        lambda: _repeat(_pulse, uptime.PULSE_MS / 1000),
        lambda: _repeat(_keep_waiters_online, _PRESENCE_SECONDS),
        lambda: _repeat(revocation.end_revoked_feeds, revocation.CHECK_SECONDS),
        lambda: _repeat(_Poll().look, _POLL_SECONDS),
    ]
    if settings.REDIS_URL:
        jobs.append(lambda: notifications.listen(stopping))
    for job in jobs:
        threading.Thread(target=job, name="watch", daemon=True).start()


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


def _pulse() -> None:
    try:
        uptime.pulse()
    except DatabaseError:
        _wait_for_connections(patiently=False)
        raise
    _wait_for_connections(patiently=True)
    waiter_counts.share()


def _wait_for_connections(*, patiently: bool) -> None:
    """While PostgreSQL is away, requests that each waited for it would queue for minutes to get their 503."""
    if pool := getattr(connection, "pool", None):
        pool.timeout = connection.settings_dict["OPTIONS"]["pool"]["timeout"] if patiently else _OUTAGE_SECONDS
        if not patiently:
            pool.check()  # drops the dead connections, or each would fail a request once the database is back


def _keep_waiters_online() -> None:
    if waiting := topics.players_in(notifications.topics()):
        presence.still_waiting(waiting)


class _Poll:
    def __init__(self) -> None:
        self._looked_at = timezone.now()
        self._known: set[tuple[str, int]] = set()

    def look(self) -> None:
        now = timezone.now()
        if notifications.listening.is_set() and now - self._looked_at < _SAFETY_POLL:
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
