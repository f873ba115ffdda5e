"""How many requests wait for each key and address. Processes swap their counts through Redis, a pulse behind."""

import threading
import time
from collections import Counter
from collections.abc import Mapping

import orjson
from redis import Redis

from common import limits, redis
from common.errors import RateLimited

from .notifications import only_web_process, process_id

_KEY = "cardhall:waiters"
_STALE_SECONDS = 3
_lock = threading.Lock()
_here: Counter[str] = Counter()
_elsewhere: Counter[str] = Counter()


def enter(caps: Mapping[str, int]) -> None:
    with _lock:
        for who, cap in caps.items():
            if limits.reached(_here[who] + _elsewhere[who], cap):
                raise RateLimited(f"{cap} requests are waiting for this {who.split()[0]} already. Close some first.")
        _here.update(caps.keys())


def leave(caps: Mapping[str, int]) -> None:
    with _lock:
        for who in caps:
            _here[who] -= 1
            if not _here[who]:
                del _here[who]


def waiting_here() -> int:
    with _lock:
        return sum(count for who, count in _here.items() if who.startswith("address"))


def share() -> None:
    global _elsewhere
    others = redis.attempt(_swap)
    _elsewhere = sum(others or [], Counter())
    if others == []:
        only_web_process.set()
    else:
        only_web_process.clear()


def _swap(store: Redis) -> list[Counter[str]]:
    """The counts of each other web process."""
    with _lock:
        mine = orjson.dumps([time.time(), _here])
    others = []
    both = store.pipeline()
    both.hset(_KEY, process_id(), mine)
    both.hgetall(_KEY)
    for process, report in both.execute()[1].items():
        at, counts = orjson.loads(report)
        if time.time() - at > _STALE_SECONDS:
            store.hdel(_KEY, process)
        elif process.decode() != process_id():
            others.append(Counter(counts))
    return others
