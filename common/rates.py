"""Rate limits, counted in fixed windows."""

import ipaddress
import threading
import time
from collections import Counter

from django.conf import settings
from django.db.models import F
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils import timezone
from redis import Redis

from . import redis
from .errors import RateLimited
from .limits import Rate
from .models import RateCount
from .times import to_datetime

_QUICK_SECONDS = 60
_lock = threading.Lock()
_local: dict[int, Counter[str]] = {}


def client_address(request: HttpRequest) -> str:
    """Only the X-Forwarded-For entries that our own proxies wrote are trusted. An IPv6 /64 is one client."""
    text: str = request.META.get("REMOTE_ADDR", "")
    if settings.PROXIES:
        hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
        if len(hops) >= settings.PROXIES and (hop := hops[-settings.PROXIES].strip()):
            text = split_domain_port(hop)[0].strip("[]") or hop  # some proxies add the client's port
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return "0.0.0.0"
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Address(int(address) >> 64 << 64))
    return text


def spend(rate: Rate, who: object) -> None:
    """Count one use of a rate. Raises RateLimited once it is used up."""
    if not settings.RATE_LIMITS:
        return
    now = time.time()
    ends = (int(now) // rate.seconds + 1) * rate.seconds
    key = f"cardhall:rate:{rate.what}:{who}:{ends}"
    count = _count_quick(key, ends) if rate.seconds <= _QUICK_SECONDS else _count_in_database(key, ends)
    if count > rate.most:
        limit = f"The limit is {rate.most} {rate.what} in {rate.seconds} seconds."
        raise RateLimited(f"{limit} Try again in {int(ends - now) + 1} seconds.", ends - now)


def _count_quick(key: str, ends: int) -> int:
    """Counts in Redis. Without Redis, or while it is away, this process counts alone."""
    if shared := redis.attempt(lambda store: _count_in_redis(store, key)):
        return shared
    with _lock:
        for past in [end for end in _local if end < time.time()]:
            del _local[past]
        counts = _local.setdefault(ends, Counter())
        counts[key] += 1
        return counts[key]


def _count_in_redis(store: Redis, key: str) -> int:
    both = store.pipeline(transaction=False)
    both.incr(key)
    both.expire(key, _QUICK_SECONDS)
    return int(both.execute()[0])


def _count_in_database(key: str, ends: int) -> int:
    RateCount.objects.bulk_create([RateCount(key=key, expires_at=to_datetime(ends * 1000))], ignore_conflicts=True)
    window = RateCount.objects.filter(key=key)
    window.update(count=F("count") + 1)
    return window.values_list("count", flat=True).get()


def forget_past_windows() -> None:
    RateCount.objects.filter(expires_at__lt=timezone.now()).delete()
