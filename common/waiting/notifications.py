"""Waking requests that wait. A notification says only that a topic may have changed; the change is in the database."""

import os
import secrets
import threading
from collections.abc import Callable, Collection, Iterable
from functools import partial

from redis import Redis

from common import redis

CHANNEL_PREFIX = "cardhall:news:"
"""Each topic has a Redis channel of its own. A message is the id of the process that sent it."""

_HOST = secrets.token_hex(6)
_lock = threading.Lock()
_subscriptions: dict[str, set["Subscription"]] = {}

subscribed = threading.Event()
"""Set by each new subscription, so that the poll of the database can sleep while no one waits."""
only_web_process = threading.Event()
"""Set while this is known to be the only web process, so that no other needs its news."""


def process_id() -> str:
    return f"{_HOST}-{os.getpid()}"


class Subscription:
    """Subscribe before reading the database, or a change that comes in between is missed."""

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
        redis.attempt(partial(_publish, news))


def _publish(news: Collection[str], store: Redis) -> None:
    batch, sender = store.pipeline(transaction=False), process_id()
    for topic in news:
        batch.publish(CHANNEL_PREFIX + topic, sender)
    batch.execute()
