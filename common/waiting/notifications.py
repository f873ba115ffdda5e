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
_subscriptions: dict[str, set["Subscription"]] = {}

listening = threading.Event()
"""Set while news from other processes is arriving through Redis."""
only_web_process = threading.Event()
"""Set while this is known to be the only web process, so that no other needs its news."""


def process_id() -> str:
    return f"{_HOST}-{os.getpid()}"


class Subscription:
    """Make the bell before reading the database, or news that comes in between is lost."""

    __slots__ = ("notified", "on_notify", "topic")

    def __init__(self, topic: str) -> None:
        self.topic, self.notified = topic, False
        self.on_notify: Callable[[], object] | None = None
        with _lock:
            _subscriptions.setdefault(topic, set()).add(self)

    def close(self) -> None:
        with _lock:
            others = _subscriptions.get(self.topic, set())
            others.discard(self)
            if not others:
                _subscriptions.pop(self.topic, None)


def has_subscribers() -> bool:
    return bool(_subscriptions)


def topics() -> list[str]:
    with _lock:
        return list(_subscriptions)


def notify_this_process(news: Iterable[str]) -> None:
    """Wake this process's waiters."""
    with _lock:
        subscriptions = [subscription for topic in news for subscription in _subscriptions.get(topic, ())]
    for subscription in subscriptions:
        subscription.notified = True
        if subscription.on_notify:
            subscription.on_notify()


def notify(news: Collection[str]) -> None:
    """Wake the waiters of every process. Call it after the commit."""
    notify_this_process(news)
    if news and not only_web_process.is_set():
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
                        listening.set()
                    elif message:
                        sender, *news = message["data"].decode().split()
                        if sender != process_id():
                            notify_this_process(news)
        except RedisError as error:
            if listening.is_set():
                logger.warning("Redis is away, so waiters are woken from the database: %s", error)
            listening.clear()
            stopping.wait(0.5)
