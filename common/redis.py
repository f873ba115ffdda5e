"""The optional Redis. It holds nothing that must survive, so its failures never reach the caller."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TypeVar

from django.conf import settings
from redis import ConnectionError, Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

T = TypeVar("T")

logger = logging.getLogger(__name__)

_RETRY_SECONDS = 0.5

# The thread that pings a Redis that has failed, until it answers. No request waits on Redis while it lives.
_pinger: threading.Thread | None = None
_pinger_lock = threading.Lock()


@cache
def client(url: str) -> Redis:
    # One retry, for a pooled connection that a restart of Redis has closed. None after a timeout.
    retry = Retry(NoBackoff(), 1, supported_errors=(ConnectionError,))
    seconds = settings.REDIS_TIMEOUT
    return Redis.from_url(
        url, socket_timeout=seconds, socket_connect_timeout=seconds, retry=retry, **settings.REDIS_TLS
    )


def attempt(command: Callable[[Redis], T]) -> T | None:
    """None if there is no Redis, or it is away."""
    if not settings.REDIS_URL or is_away():
        return None
    try:
        return command(client(settings.REDIS_URL))
    except RedisError as error:
        logger.warning("Redis is away: %s", error)
        mark_away()
        return None


def is_away() -> bool:
    return _pinger is not None and _pinger.is_alive()


def mark_away() -> None:
    global _pinger
    with _pinger_lock:
        if settings.REDIS_URL and not is_away():
            _pinger = threading.Thread(target=_ping_until_back, args=[settings.REDIS_URL], name="redis", daemon=True)
            _pinger.start()


def _ping_until_back(url: str) -> None:
    while url == settings.REDIS_URL:
        time.sleep(_RETRY_SECONDS)
        with suppress(RedisError):
            client(url).ping()
            return
