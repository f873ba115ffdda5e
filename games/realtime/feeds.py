"""What a waiting request is waiting for."""

from functools import partial
from typing import Any

import orjson
from rest_framework.request import Request

from common import limits, uptime
from common.times import to_ms
from games import present, topics
from games.models import Match
from games.present import Viewer
from games.services import maintenance
from games.storage import logs
from players.models import Player

from . import inbox
from .revocation import CheckedFeed

# A stream that is further behind than this catches up apart from the moves: see `Feed.behind`.
_QUICK_ENTRIES = 50


class _MatchFeed(CheckedFeed):
    def __init__(self, request: Request, match_id: str, viewer: Viewer, token: str | None, after: int) -> None:
        super().__init__(request)
        self.topic, self.match_id, self.after = topics.of_match(match_id), match_id, after
        self.viewer, self.token = viewer, token

    def _read_match(self) -> tuple[Match, int]:
        now = uptime.in_request()
        match = maintenance.current_for(self.viewer.caller, self.match_id, now, self.token)
        self.due_at = to_ms(match.due_at) if match.due_at else None
        return match, now.downtime


class MatchPoll(_MatchFeed):
    """The match, as soon as it is past a seq."""

    def read_news(self, last: bool) -> bytes:
        match, downtime = self._read_match()
        self.done = last or match.seq > self.after
        return orjson.dumps(self.viewer.match(match, downtime)) if self.done else b""


class MatchStream(_MatchFeed):
    """Server-Sent Events: each entry once, with its seq as the id, and the match whenever it has changed."""

    streams, content_type = True, "text/event-stream"
    _revision: int | None = None

    def read_news(self, last: bool) -> bytes:
        match, downtime = self._read_match()
        if match.revision == self._revision and not self.behind:
            return b""
        events = [b"retry: 1000\n\n"] if self._revision is None else []
        self._revision = match.revision
        if not self.behind and match.seq - self.after > _QUICK_ENTRIES:
            self.behind = True
            return b"".join(events)
        for entry in self.viewer.entries(match, logs.read(match, self.after, limits.LOG_PAGE)):
            events.append(b"id: %d\nevent: entry\ndata: %s\n\n" % (entry["seq"], orjson.dumps(entry)))
        self.behind = self.after + limits.LOG_PAGE < match.seq
        if self.behind:
            self.after += limits.LOG_PAGE
            return b"".join(events)
        self.after = max(self.after, match.seq)
        events.append(b"event: match\ndata: %s\n\n" % orjson.dumps(self.viewer.match(match, downtime)))
        self.done = match.over
        return b"".join(events)


class MatchExport(CheckedFeed):
    """An export, a page of its log at a time, so that a long one holds neither a thread nor much memory."""

    streams = True

    def __init__(self, request: Request, match: Match) -> None:
        super().__init__(request)
        self.topic, self.match, self.after = topics.of_match(match.id), match, 0

    def read_news(self, last: bool) -> bytes:
        page = logs.read(self.match, self.after, limits.LOG_PAGE)
        if self.after:
            piece = b"," + orjson.dumps(present.entries_at_seat(self.match, None, page))[1:-1]
        else:
            piece = orjson.dumps(present.export(self.match, page)).removesuffix(b"]}")  # the log is its last field
        self.after += limits.LOG_PAGE
        self.done = self.after >= self.match.seq
        self.behind = not self.done
        return piece + b"]}" if self.done else piece


class PlayPoll(CheckedFeed):
    """An inbox, as soon as there is something in it."""

    def __init__(self, request: Request, player: Player, asked: dict[str, Any], results: list[Any], text: bool) -> None:
        super().__init__(request)
        for_guests = asked.get("as") == "guests"
        self.topic = topics.of_guests(player.pk) if for_guests else topics.of_player(player.pk)
        self._read_inbox = partial(inbox.read, player, asked.get("seen") or {}, asked["limit"], for_guests=for_guests)
        self.results, self.text = results, text

    def read_news(self, last: bool) -> bytes:
        news = self._read_inbox(uptime.in_request())
        self.due_at = news.due_at
        self.done = last or bool(news)
        return orjson.dumps(news.reply(self.results, text=self.text)) if self.done else b""
