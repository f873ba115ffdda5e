"""What a waiting request is waiting for."""

from collections.abc import Mapping
from typing import Any

import orjson

from common import uptime
from common.times import to_ms
from common.waiting.feeds import Feed
from games import present, topics
from games.models import Match
from games.services import maintenance
from games.storage import logs
from players.models import Player

from . import inbox


class _MatchFeed(Feed):
    def __init__(self, match_id: str, viewer: Player | None, after: int) -> None:
        self.topic, self.match_id, self.viewer, self.after = topics.of_match(match_id), match_id, viewer, after

    def _look(self) -> tuple[Match, int]:
        now = uptime.in_request()
        match = maintenance.current(self.match_id, now)
        self.due_at = to_ms(match.due_at) if match.due_at else None
        return match, now.downtime


class MatchPoll(_MatchFeed):
    """The match, as soon as it is past a seq."""

    def read(self, last: bool) -> bytes:
        match, downtime = self._look()
        self.done = last or match.seq > self.after
        return orjson.dumps(present.match(match, self.viewer, downtime)) if self.done else b""


class MatchStream(_MatchFeed):
    """Server-Sent Events: each entry once, with its seq as the id, and the match whenever it has changed."""

    streams = True
    _revision: int | None = None

    def read(self, last: bool) -> bytes:
        match, downtime = self._look()
        if match.revision == self._revision:
            return b": waiting\n\n"
        events = [b"retry: 1000\n\n"] if self._revision is None else []
        self._revision = match.revision
        for entry in present.entries(match, self.viewer, logs.read(match, self.after)):
            events.append(b"id: %d\nevent: entry\ndata: %s\n\n" % (entry["seq"], orjson.dumps(entry)))
        self.after = max(self.after, match.seq)
        events.append(b"event: match\ndata: %s\n\n" % orjson.dumps(present.match(match, self.viewer, downtime)))
        self.done = match.over
        return b"".join(events)


class PlayPoll(Feed):
    """A bot's inbox, as soon as there is something in it."""

    def __init__(self, player: Player, seen: Mapping[str, int], results: list[dict[str, Any]], limit: int) -> None:
        self.topic = topics.of_player(player.pk)
        self.player, self.seen, self.results, self.limit = player, seen, results, limit

    def read(self, last: bool) -> bytes:
        news = inbox.read(self.player, self.seen, self.limit, uptime.in_request())
        self.due_at = news.due_at
        self.done = last or bool(news)
        return orjson.dumps(news.reply(self.results)) if self.done else b""
