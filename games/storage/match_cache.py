"""The matches that this process saved last, so that the seat to act next needn't have them read back.

It only ever saves a read: a caller names the revision that it found in the database, and a move never starts from here.
Without it a move through /play takes about 18% more CPU time (benchmarks/shortcuts.py).
"""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from cardhall.log import Entry
from common import sql
from games.models import Match

MATCHES = 2000
ENTRIES = 8


class _Saved(NamedTuple):
    match: Match
    tail: list[Entry]
    """The end of its log."""


_lock = threading.Lock()
_saved: OrderedDict[str, _Saved] = OrderedDict()


def keep(match: Match, entries: Sequence[Entry]) -> None:
    """Call it after the commit, with the entries that were added, and don't change the match again."""
    with _lock:
        before = _saved.pop(match.id, None)
        if match.active and not match.unattended:
            earlier = before.tail if before and before.match.seq + len(entries) == match.seq else []
            _saved[match.id] = _Saved(match, [*earlier, *entries][-ENTRIES:])
            if len(_saved) > MATCHES:
                _saved.popitem(last=False)


def _at(match_id: str, revision: int) -> _Saved | None:
    saved = _saved.get(match_id)
    return saved if saved and saved.match.revision == revision else None


def has(match_id: str, revision: int) -> bool:
    return _at(match_id, revision) is not None


def match(match_id: str, revision: int) -> Match | None:
    """For showing only. It has a game of its own, since asking one for legal actions is not safe across threads."""
    if (saved := _at(match_id, revision)) and (referee := saved.match.referee):
        return sql.from_row(Match, {**vars(saved.match), "referee": referee.copy()})
    return None


def entries(match: Match, after: int) -> list[Entry] | None:
    """None unless all of them are here."""
    if (saved := _at(match.id, match.revision)) and match.seq - after <= len(saved.tail):
        return [entry for entry in saved.tail if entry.seq > after]
    return None
