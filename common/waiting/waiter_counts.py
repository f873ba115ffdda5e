"""How many requests wait for each key and address. Web processes share their counts through Redis at each heartbeat."""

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
STALE_SECONDS = 3
_lock = threading.Lock()
_here: Counter[str] = Counter()
_elsewhere: Counter[str] = Counter()
_peers: set[str] = set()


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


def share() -> bool:
    """Publish this process's counts and read the others'. True if another has just died or hung."""
    global _elsewhere
    others, lost = redis.attempt(_exchange) or (None, False)
    _elsewhere = sum(others or [], Counter())
    if others == []:
        only_web_process.set()
    else:
        only_web_process.clear()
    if others is None:
        _peers.clear()  # their reports will be old because Redis was away
    return lost


def withdraw() -> None:
    """Tell the others that this process is stopping in good order."""
    redis.attempt(lambda store: store.hdel(_KEY, process_id()))


def _exchange(store: Redis) -> tuple[list[Counter[str]], bool]:
    global _peers
    with _lock:
        mine = orjson.dumps([time.time(), _here])
    both = store.pipeline()
    both.hset(_KEY, process_id(), mine)
    both.hgetall(_KEY)
    others, lost = {}, False
    for name, report in both.execute()[1].items():
        process, (at, counts) = name.decode(), orjson.loads(report)
        if abs(time.time() - at) > STALE_SECONDS:
            lost |= bool(store.hdel(_KEY, process)) and process in _peers  # only one process's delete succeeds
        elif process != process_id():
            others[process] = Counter(counts)
    _peers = set(others)
    return list(others.values()), lost
