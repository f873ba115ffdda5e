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
from common.grouping.lanes import this_thread
from common.times import aware
from games.models import Match

MOST_MATCHES = 1000
MOST_ENTRIES = 10
# Shorter than a failover, after which the database may give a revision's number to other moves.
KEPT_SECONDS = 5


class _Saved(NamedTuple):
    match: Match
    until: float
    held_by: set[threading.Event]  # `group_ended` of each group of requests that has had the match


_lock = threading.Lock()
_saved: OrderedDict[str, _Saved] = OrderedDict()  # oldest first


def keep(match: Match, entries: Sequence[Entry]) -> None:
    """Call it after the commit, and don't change the match again."""
    match.log_end = [*match.log_end, *entries][-MOST_ENTRIES:]
    with _lock:
        _saved[match.id] = _Saved(match, time.monotonic() + KEPT_SECONDS, {this_thread.group_ended})
        if len(_saved) > MOST_MATCHES:
            _saved.popitem(last=False)


def has_any(match_ids: Collection[str]) -> bool:
    return any(map(_saved.__contains__, match_ids))


def find(match_id: str, revision: int, due_at: datetime | None) -> Match | None:
    """Only for showing, since other threads may have it too."""
    with _lock:
        if (saved := _saved.get(match_id)) is None or not _is_current(saved, revision, due_at):
            return None
        saved.held_by.add(this_thread.group_ended)
        return saved.match


def take(match_id: str, revision: int, due_at: datetime | None) -> Match | None:
    """The same, for a caller that will change it. None too while another request may still be showing it."""
    with _lock:
        saved = _saved.pop(match_id, None)
    if saved is None or not _is_current(saved, revision, due_at):
        return None
    return saved.match if all(map(threading.Event.is_set, saved.held_by)) else None


def _is_current(saved: _Saved, revision: int, due_at: datetime | None) -> bool:
    match, until, _ = saved
    return match.revision == revision and match.due_at == (due_at and aware(due_at)) and time.monotonic() < until
