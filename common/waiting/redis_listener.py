"""Hears other processes' notifications through Redis, for only the topics that this process's waiters watch."""

import logging
import threading
import time

from django.conf import settings
from redis import RedisError
from redis.client import PubSub

from common import redis

from . import notifications
from .notifications import CHANNEL_PREFIX, process_id

logger = logging.getLogger(__name__)

_PING_SECONDS = 2
# A bot waits again within moments, so its channel is kept for this long after its last wait.
LINGER_SECONDS = 30.0

listening = threading.Event()
"""Set while news from other processes is arriving."""
_subscribed: dict[str, float] = {}
"""The topics that this process is subscribed to, and when each was last seen to have a waiter."""


def watch(topic: str) -> None:
    """Call it when a request begins to wait. The listener is blocked on Redis, so it is told through Redis."""
    if topic not in _subscribed and listening.is_set():
        redis.attempt(lambda store: store.publish(_own_channel(), topic))


def listen(stopping: threading.Event) -> None:
    while not stopping.is_set():
        try:
            with redis.client(settings.REDIS_URL).pubsub() as channels:
                channels.subscribe(_own_channel())
                _relay(channels, stopping)
        except RedisError as error:
            if listening.is_set():
                logger.warning("Redis is away, so waiters are woken from the database: %s", error)
            listening.clear()
            stopping.wait(0.5)
    listening.clear()


def _own_channel() -> str:
    return f"cardhall:listener:{process_id()}"


def _relay(channels: PubSub, stopping: threading.Event) -> None:
    _subscribed.clear()
    heard_at = tidied_at = time.monotonic()
    while not stopping.is_set():
        message, now = channels.get_message(timeout=_PING_SECONDS), time.monotonic()
        if message is None:
            # A connection that has hung looks the same as a quiet one, until it fails to answer a ping.
            if now - heard_at > 1.5 * _PING_SECONDS:
                raise RedisError("It did not answer a ping.")
            channels.ping()
            continue
        heard_at = now
        kind, channel = message["type"], (message["channel"] or b"").decode()
        if channel == _own_channel():
            listening.set()
            _subscribe(channels, [message["data"].decode()] if kind == "message" else notifications.topics())
        # A new subscription wakes its waiters too, since news may have come between their first read and now.
        elif kind == "subscribe" or (kind == "message" and message["data"].decode() != process_id()):
            notifications.notify_this_process([channel.removeprefix(CHANNEL_PREFIX)])
        if now - tidied_at >= _PING_SECONDS:
            tidied_at = now
            _subscribe(channels, notifications.topics())
            _unsubscribe_unwatched(channels)


def _subscribe(channels: PubSub, topics: list[str]) -> None:
    if new := [CHANNEL_PREFIX + topic for topic in topics if topic not in _subscribed]:
        channels.subscribe(*new)
    _subscribed.update(dict.fromkeys(topics, time.monotonic()))


def _unsubscribe_unwatched(channels: PubSub) -> None:
    long_ago = time.monotonic() - LINGER_SECONDS
    for topic in [topic for topic, watched_at in _subscribed.items() if watched_at < long_ago]:
        del _subscribed[topic]
        channels.unsubscribe(CHANNEL_PREFIX + topic)  # type: ignore[no-untyped-call]
