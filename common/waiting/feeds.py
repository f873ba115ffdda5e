"""How a view waits: it hands over a Feed, which is read again each time that there may be news."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

from django.db import connection
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from rest_framework.request import Request

from common import limits
from common.errors import RateLimited
from common.rates import client_address
from common.times import now_ms

from . import redis_listener, waiter_counts
from .notifications import Subscription

WAITS = "cardhall.waits"
"""In the WSGI environ, a list. If it is there, the ASGI layer will take over a Wait that is put in it."""

_SHORTEST_SLEEP = 0.005
_KEEP_ALIVE_SECONDS = 15
_KEEP_ALIVE = b": waiting\n\n"  # a comment, in Server-Sent Events


class Feed(ABC):
    """A long poll gives one chunk, its whole answer. A stream gives many."""

    streams: ClassVar[bool] = False
    content_type: ClassVar[str] = "application/json"

    topic: str
    done = False
    behind = False
    """It has more of a long log to send, and is read again at once, where that holds up no move."""
    due_at: int | None = None
    """When to read again even without news, because a clock or a house bot's delay runs out."""

    @abstractmethod
    def read(self, last: bool) -> bytes:
        """What there is to send, if anything. Sets `done` with the final chunk; a long poll must when `last`."""

    @abstractmethod
    def waiting(self, begins: bool) -> None:
        """Called when the request begins to wait after its first read, and when it ends."""


class Wait:
    def __init__(self, feed: Feed, seconds: float) -> None:
        self.feed, self.until, self.subscription = feed, time.monotonic() + seconds, Subscription(feed.topic)
        self._caps: dict[str, int] = {}
        self._keep_alive_at = time.monotonic() + _KEEP_ALIVE_SECONDS

    def admit(self, request: Request) -> None:
        caps = {f"address {client_address(request)}": limits.WAITERS_PER_ADDRESS}
        if request.user.is_authenticated:
            caps[f"key {request.user.pk}"] = limits.WAITERS_PER_KEY
        waiter_counts.enter(caps)
        self._caps = caps
        self.feed.waiting(True)
        redis_listener.watch(self.feed.topic)

    def read(self) -> bytes:
        self.subscription.notified = False
        last = time.monotonic() >= self.until
        chunk = self.feed.read(last)
        self.feed.done |= last and not self.feed.behind  # the time limit is on waiting for news
        if self.feed.streams and not self.feed.done and (chunk or time.monotonic() >= self._keep_alive_at):
            self._keep_alive_at = time.monotonic() + _KEEP_ALIVE_SECONDS
            return chunk or _KEEP_ALIVE
        return chunk

    def seconds_to_sleep(self) -> float:
        """Seconds until the next read, unless a notification comes first."""
        if self.subscription.notified or self.feed.behind:
            return 0
        seconds = (min(self.until, self._keep_alive_at) if self.feed.streams else self.until) - time.monotonic()
        if self.feed.due_at is not None:
            seconds = min(seconds, (self.feed.due_at - now_ms()) / 1000)
        return max(_SHORTEST_SLEEP, seconds)

    def close(self) -> None:
        self.subscription.close()
        self.feed.waiting(False)
        waiter_counts.leave(self._caps)
        self._caps = {}


def respond(request: Request, feed: Feed, seconds: float, *, must_answer: bool = False) -> HttpResponseBase:
    """Answer now if the feed can; if not, wait for it for up to `seconds`.

    With too many waiting already the request is refused, or if it `must_answer`, is answered without waiting.
    """
    content_type = feed.content_type
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    wait = Wait(feed, seconds)
    try:
        first = wait.read()
        if not feed.done:
            try:
                wait.admit(request)
            except RateLimited:
                if not must_answer:
                    raise
                first = feed.read(last=True)
    except BaseException:
        wait.close()
        raise
    if feed.done:
        wait.close()
    elif WAITS in request.META:
        request.META[WAITS].append(wait)
    elif feed.streams:
        return StreamingHttpResponse(_in_this_thread(wait, first), content_type=content_type, headers=headers)
    else:
        first = b"".join(_in_this_thread(wait, first))
    return HttpResponse(first, content_type=content_type, headers=headers)


def _in_this_thread(wait: Wait, first: bytes) -> Iterator[bytes]:
    """The simple wait, for a plain WSGI server such as `runserver`."""
    notified = threading.Event()
    wait.subscription.on_notify = notified.set
    try:
        yield first
        while not wait.feed.done:
            if not connection.in_atomic_block:
                connection.close()
            notified.wait(wait.seconds_to_sleep())
            notified.clear()
            yield wait.read()
    finally:
        wait.close()
