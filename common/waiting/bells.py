"""Waking those who wait. A bell rings when one of its topics may have news; the news itself is in the database."""

import logging
import os
import secrets
import threading
from collections.abc import Callable, Collection, Iterable

from django.conf import settings
from redis import RedisError

from common import redis

logger = logging.getLogger(__name__)

_CHANNEL = "cardhall:news"
_HOST = secrets.token_hex(6)
_lock = threading.Lock()
_bells: dict[str, set["Bell"]] = {}

hearing_others = threading.Event()
"""Set while news from other processes is arriving through Redis."""
alone = threading.Event()
"""Set while this is known to be the only web process, so that no other needs its news."""


def process_id() -> str:
    return f"{_HOST}-{os.getpid()}"


class Bell:
    """Make the bell before reading the database, or news that comes in between is lost."""

    __slots__ = ("on_ring", "rung", "topic")

    def __init__(self, topic: str) -> None:
        self.topic, self.rung = topic, False
        self.on_ring: Callable[[], object] | None = None
        with _lock:
            _bells.setdefault(topic, set()).add(self)

    def close(self) -> None:
        with _lock:
            others = _bells.get(self.topic, set())
            others.discard(self)
            if not others:
                _bells.pop(self.topic, None)


def anyone_waits() -> bool:
    return bool(_bells)


def topics() -> list[str]:
    with _lock:
        return list(_bells)


def ring(news: Iterable[str]) -> None:
    """Wake this process's waiters."""
    with _lock:
        bells = [bell for topic in news for bell in _bells.get(topic, ())]
    for bell in bells:
        bell.rung = True
        if bell.on_ring:
            bell.on_ring()


def announce(news: Collection[str]) -> None:
    """Wake the waiters of every process. Call it after the commit."""
    ring(news)
    if news and not alone.is_set():
        redis.attempt(lambda r: r.publish(_CHANNEL, " ".join([process_id(), *news])))


def listen(stopping: threading.Event) -> None:
    """Relay other processes' announcements until told to stop."""
    while not stopping.is_set():
        try:
            with redis.client(settings.REDIS_URL).pubsub() as channel:
                channel.subscribe(_CHANNEL)
                while not stopping.is_set():
                    message = channel.get_message(timeout=0.5)
                    if message and message["type"] == "subscribe":
                        hearing_others.set()
                    elif message:
                        sender, *news = message["data"].decode().split()
                        if sender != process_id():
                            ring(news)
        except RedisError as error:
            if hearing_others.is_set():
                logger.warning("Redis is away, so waiters are woken from the database: %s", error)
            hearing_others.clear()
            stopping.wait(0.5)
