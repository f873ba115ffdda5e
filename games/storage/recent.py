"""The matches in which this process has just saved a move, so that the next turn and move need not load them again.

The database stays the truth: a caller gets a match only by naming the revision and the due time that its row has now.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from cardhall.log import Entry
from common import sql
from common.times import aware
from games.models import Match

MOST_MATCHES = 1000
MOST_ENTRIES = 10
# Shorter than a failover, after which the database may give a revision's number to other moves.
KEPT_SECONDS = 5


class _Saved(NamedTuple):
    match: Match
    log_end: list[Entry]
    until: float


_lock = threading.Lock()
_saved: OrderedDict[str, _Saved] = OrderedDict()  # oldest first


def keep(match: Match, entries: Sequence[Entry]) -> None:
    """Call it after the commit, and don't change the match again."""
    with _lock:
        before = _saved.pop(match.id, None)
        earlier = before.log_end if before and before.match.revision + 1 == match.revision else []
        _saved[match.id] = _Saved(match, [*earlier, *entries][-MOST_ENTRIES:], time.monotonic() + KEPT_SECONDS)
        if len(_saved) > MOST_MATCHES:
            _saved.popitem(last=False)


def has_any(match_ids: Collection[str]) -> bool:
    return any(map(_saved.__contains__, match_ids))


def find(match_id: str, revision: int, due_at: datetime | None) -> Match | None:
    """Only for showing, since other threads have it too."""
    saved = _at(match_id, revision)
    return saved.match if saved and due_at and saved.match.due_at == aware(due_at) else None


def copy(match_id: str, revision: int, due_at: datetime | None) -> Match | None:
    """The same, for a caller that will change it."""
    if (match := find(match_id, revision, due_at)) is None or match.referee is None:
        return None
    seat_states = [state.copy() for state in match.seat_states]
    return sql.from_row(Match, vars(match) | {"referee": match.referee.copy(), "seat_states": seat_states})


def entries(match: Match, after: int) -> list[Entry] | None:
    """The log after a seq, if all of that is here."""
    if (saved := _at(match.id, match.revision)) and (start := len(saved.log_end) - (match.seq - after)) >= 0:
        return saved.log_end[start:]
    return None


def _at(match_id: str, revision: int) -> _Saved | None:
    saved = _saved.get(match_id)
    return saved if saved and saved.match.revision == revision and time.monotonic() < saved.until else None
