"""House moves that a worker makes: searches, and matches between house bots."""

import math
import time

from common import uptime
from games.drivers import house
from games.play import timeouts
from games.play.session import MatchSession
from games.storage import matches

from . import maintenance, sessions

# House play is cut into slices, so that a long match takes turns with the others.
_SLICE_SECONDS = 0.5
_TRIES = 3


def play(match_id: str, seq: int) -> None:
    """Think without the lock, and keep the moves only if no one else has moved meanwhile."""
    for _ in range(_TRIES):
        found = matches.read([match_id])
        if not found or found[0].seq != seq or not found[0].active:
            return
        session = MatchSession(found[0], uptime.in_worker())
        if timeouts.late_seats(session) or not session.match.installed:
            maintenance.advance([match_id], session.uptime)
            return
        began = time.thread_time()
        house.play_for(session, _SLICE_SECONDS)
        session.match.worker_ms += math.ceil((time.thread_time() - began) * 1000)
        if not session.changed:
            return
        session.refresh_now()
        if sessions.save_unless_changed(session):
            return
