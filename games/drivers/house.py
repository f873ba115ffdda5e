"""House bots at the table. They are shown a seat's view and log, like anyone else."""

import logging
import time
from functools import partial
from typing import Any, NamedTuple

from django.db import Error as DatabaseError

from cardhall.bots import MEMORY, house_bots
from cardhall.bots.turn import turn_at
from cardhall.log import Entry
from games.models import Match
from games.play.session import MatchSession
from games.storage import logs

logger = logging.getLogger(__name__)

QUICK_MOVES = 12


class Chance(NamedTuple):
    """A house seat's chance to move. They sort into the order of play: a catch comes before the next card."""

    ready_at: int
    due: bool
    precedence: int
    seat: int


def next_chance(session: MatchSession) -> Chance | None:
    if not session.match.active:
        return None
    referee, first = session.referee, None
    to_act, seq = referee.to_act, referee.seq
    for seat, seat_state in enumerate(session.seat_states):
        if seat_state.house and ((due := seat in to_act) or (seat_state.passed_seq != seq and referee.legal(seat))):
            chance = Chance(seat_state.ready_at, due, (seat + seq) % len(session.seat_states), seat)
            if first is None or chance < first:
                first = chance
    return first


def play_quickly(session: MatchSession) -> None:
    """A few moves that take no thought: all that may be done under a lock."""
    if not session.match.unattended:
        for _ in range(QUICK_MOVES):
            if not _play_one(session, None):
                return


def play_for(session: MatchSession, seconds: float) -> None:
    """Any house moves, searches too. The match must not be locked."""
    until, stored = time.monotonic() + seconds, _StoredLog(session.match)
    while _play_one(session, stored) and time.monotonic() < until:
        pass


class _StoredLog:
    """The end of the log as it was before this table's moves, read once and only if a bot asks."""

    def __init__(self, match: Match) -> None:
        self._span = {match.id: (max(0, match.seq - MEMORY), match.seq)}
        self._entries: list[Entry] | None = None

    def told(self, session: MatchSession, seat: int) -> list[dict[str, Any]]:
        if self._entries is None:
            self._entries = logs.read_many(self._span)[session.match.id]
        return [entry.told_to(seat) for entry in (self._entries + session.entries[-MEMORY:])[-MEMORY:]]


def _play_one(session: MatchSession, stored: _StoredLog | None) -> bool:
    chance = next_chance(session)
    if chance is None or chance.ready_at > session.now:
        return False
    match, seat = session.match, chance.seat
    seat_state = session.seat_states[seat]
    try:
        bot = house_bots(match.game)[seat_state.house or ""]
        if stored is None and not bot.quick:
            return False
        read_log = partial(stored.told, session, seat) if stored else tuple
        action = bot.choose(turn_at(session.referee, seat, bytes.fromhex(match.seed), read_log))
        if not bot.quick:
            session.refresh_now()
        if action is None and not chance.due:
            seat_state.passed_seq, session.changed = match.seq, True
        else:
            session.move(seat, action or "", "house")
    except DatabaseError:
        raise
    except Exception:
        logger.exception("%s failed, so the match is void", seat_state.house, extra={"match": match.id})
        session.void(Match.VoidReason.FAULT, "house")
    return True
