"""Time as whole milliseconds since 1970, which is how clocks are kept, and as people and databases read it."""

import time
from datetime import UTC, datetime, timedelta
from functools import lru_cache

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)


def now_ms() -> int:
    return time.time_ns() // 1_000_000


@lru_cache(maxsize=1024)  # the moves of a batch share their times
def to_datetime(ms: int) -> datetime:
    return _EPOCH + ms * _MILLISECOND


def aware(moment: datetime) -> datetime:
    """Plain SQL on SQLite gives UTC with no zone."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


@lru_cache(maxsize=1024)
def to_ms(moment: datetime) -> int:
    return (aware(moment) - _EPOCH) // _MILLISECOND


@lru_cache(maxsize=4096)  # a match's own times come up on each of its moves, and a batch shares the rest
def rfc3339(moment: datetime | None) -> str | None:
    return None if moment is None else aware(moment).astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
