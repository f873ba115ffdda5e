"""Bringing an instance up to date, by asking it again all that the seat was asked.

An instance depends only on its code and its messages. So after a worker dies, or when a match moves to another, the
bot has the same memory, the same bank and the same fuel as if nothing had happened.
"""

import time

from cardhall.replay import replay
from games.models import Match
from games.storage import logs

from .live_seats import LiveSeat


def catch_up(live: LiveSeat, match: Match, seat: int, until: float) -> None:
    """It asks at least once, and stops when `time.monotonic()` passes `until`."""
    state, log, seed = match.seat_states[seat], logs.read(match), bytes.fromhex(match.seed)
    assert state.hosted is not None
    asks = {entry.seq - 1 for entry in log if entry.kind == "move" and entry.seat == seat} | {*state.hosted["passes"]}
    for referee, entry, _ in replay(match.rules, len(match.seat_states), seed, match.options, log[: state.asked_seq]):
        if entry.seq > live.asked_seq and entry.seq in asks:
            live.ask(match, referee, seat, log[live.asked_seq : entry.seq])
            if time.monotonic() > until:
                return
