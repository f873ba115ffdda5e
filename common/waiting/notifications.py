"""Waking requests that wait. A notification says only that a topic may have changed; the change is in the database."""

import logging
import os
import secrets
import threading
import time
from collections.abc import Callable, Collection, Iterable

from django.conf import settings
from redis import RedisError
from redis.client import PubSub

from common import redis

logger = logging.getLogger(__name__)

_CHANNEL = "cardhall:news"
_PING_SECONDS = 2
_HOST = secrets.token_hex(6)
_lock = threading.Lock()
_subscriptions: dict[str, set["Subscription"]] = {}

listening = threading.Event()
"""Set while news from other processes is arriving through Redis."""
subscribed = threading.Event()
"""Set by each new subscription, so that the poll of the database can sleep while no one waits."""
only_web_process = threading.Event()
"""Set while this is known to be the only web process, so that no other needs its news."""


def process_id() -> str:
    return f"{_HOST}-{os.getpid()}"


class Subscription:
    """Subscribe before reading the database, or a change that comes in between is missed."""

    __slots__ = ("notified", "on_notify", "topic")

    def __init__(self, topic: str) -> None:
        self.topic, self.notified = topic, False
        self.on_notify: Callable[[], object] | None = None
        with _lock:
            _subscriptions.setdefault(topic, set()).add(self)
        if not subscribed.is_set():
            subscribed.set()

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
    """Relay other processes' notifications until told to stop."""
    while not stopping.is_set():
        try:
            with redis.client(settings.REDIS_URL).pubsub() as channel:
                channel.subscribe(_CHANNEL)
                _relay(channel, stopping)
        except RedisError as error:
            if listening.is_set():
                logger.warning("Redis is away, so waiters are woken from the database: %s", error)
            listening.clear()
            stopping.wait(0.5)


def _relay(channel: PubSub, stopping: threading.Event) -> None:
    last_message_at = time.monotonic()
    while not stopping.is_set():
        message = channel.get_message(timeout=_PING_SECONDS)
        if message is None:
            # A connection that has hung looks the same as a quiet one, until it fails to answer a ping.
            if time.monotonic() - last_message_at > 1.5 * _PING_SECONDS:
                raise RedisError("It did not answer a ping.")
            channel.ping()
            continue
        last_message_at = time.monotonic()
        if message["type"] == "subscribe":
            listening.set()
        elif message["type"] == "message":
            sender, *news = message["data"].decode().split()
            if sender != process_id():
                notify_this_process(news)
