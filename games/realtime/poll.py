"""Finds, in the database, the matches that this process's waiters watch and that other processes have changed."""

from datetime import datetime, timedelta

from django.db import connection
from django.utils import timezone

from common import redis, sql
from common.waiting import notifications, redis_listener
from games import topics
from games.services import sessions
from games.storage import matches as stored

SECONDS = 0.04
# With Redis the poll only catches a notification that was lost.
_WITH_REDIS = timedelta(seconds=1)
# A change is stamped before its commit, so it can come to light a little late.
_OVERLAP = timedelta(seconds=2) + sessions.SLACK


class Poll:
    def __init__(self) -> None:
        self._looked_at = timezone.now()
        self._known: set[tuple[str, int]] = set()

    def look_while_needed(self) -> None:
        notifications.subscribed.clear()
        if not notifications.topics():
            notifications.subscribed.wait()
            self._looked_at = timezone.now()  # a subscriber reads what came before by itself
        else:
            self.look()

    def look(self) -> None:
        now = timezone.now()
        self._looked_at = min(self._looked_at, now)  # the wall clock may have stepped back
        if redis_listener.listening.is_set() and not redis.is_away() and now - self._looked_at < _WITH_REDIS:
            return
        latest = _watched_and_changed(since=self._looked_at - _OVERLAP)
        elsewhere = [match_id for match_id, _ in (latest - self._known).difference(sessions.announced.copy())]
        news = {topic for match in stored.read(elsewhere) for topic in topics.news_of(match)}
        notifications.notify_this_process(news)
        self._known, self._looked_at = latest, now


def _watched_and_changed(since: datetime) -> set[tuple[str, int]]:
    """Ids and revisions. In plain SQL, since there may be thousands of waiters, and 25 looks a second."""
    moment = connection.ops.adapt_datetimefield_value(since)
    if not sql.rows("SELECT 1 FROM games_match WHERE changed_at >= %s LIMIT 1", [moment]):
        return set()
    # A seat stops being live when its match ends, so endings are found from the match. `NOT packed` picks the index.
    query = f"""
        WITH waiting AS (
            SELECT id FROM players_player WHERE {sql.among("id", "bigint")}
            UNION ALL SELECT id FROM players_player WHERE {sql.among("guest_of_id", "bigint")}
        )
        SELECT id, revision FROM games_match WHERE {sql.among("id")} AND changed_at >= %s
        UNION SELECT m.id, revision FROM waiting CROSS JOIN games_seat s CROSS JOIN games_match m
            WHERE s.player_id = waiting.id AND s.live AND m.id = s.match_id AND changed_at >= %s
        UNION SELECT m.id, revision FROM games_match m CROSS JOIN games_seat s
            WHERE NOT packed AND ended_at >= %s AND s.match_id = m.id AND s.player_id IN (SELECT id FROM waiting)
    """
    return set(sql.rows(query, [*map(sql.as_json, topics.watched()), moment, moment, moment]))
