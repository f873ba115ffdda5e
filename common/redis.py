"""Redis, where there is one. Nothing that must be kept lives in it, so its failures are never a caller's problem."""

import logging
import time
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.conf import settings
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

T = TypeVar("T")

logger = logging.getLogger(__name__)

_REST_SECONDS = 1
_resting_until = 0.0


@cache
def client(url: str) -> Redis:
    return Redis.from_url(url, socket_timeout=1, socket_connect_timeout=1, retry=Retry(NoBackoff(), 1))


def attempt(command: Callable[[Redis], T]) -> T | None:
    """None if there is no Redis or it failed. After a failure it is left alone, so that requests don't queue on it."""
    global _resting_until
    if not settings.REDIS_URL or time.monotonic() < _resting_until:
        return None
    try:
        return command(client(settings.REDIS_URL))
    except RedisError as error:
        logger.warning("Redis is away: %s", error)
        _resting_until = time.monotonic() + _REST_SECONDS
        return None
