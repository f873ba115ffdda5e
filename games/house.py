"""House bots at the table. They are shown a seat's view and log, like anyone else."""

import logging
import time
from functools import partial
from typing import Any, NamedTuple

from django.db import Error as DatabaseError

from cardhall.bots import MEMORY, house_bots
from cardhall.bots.turn import turn_at
from cardhall.log import Entry

from . import logs
from .models import Match
from .table import Table

logger = logging.getLogger(__name__)

QUICK_MOVES = 12


class Chance(NamedTuple):
    """A house seat's chance to move. They sort into the order of play: a catch comes before the next card."""

    ready_at: int
    due: bool
    precedence: int
    seat: int


def next_chance(table: Table) -> Chance | None:
    if not table.match.active:
        return None
    referee, first = table.referee, None
    to_act, seq = referee.to_act, referee.seq
    for seat, chair in enumerate(table.chairs):
        if chair.house and ((due := seat in to_act) or (chair.passed_seq != seq and referee.legal(seat))):
            chance = Chance(chair.ready_at, due, (seat + seq) % len(table.chairs), seat)
            if first is None or chance < first:
                first = chance
    return first


def play_quickly(table: Table) -> None:
    """A few moves that take no thought: all that may be done under a lock."""
    if not table.match.unattended:
        for _ in range(QUICK_MOVES):
            if not _play_one(table, None):
                return


def play_for(table: Table, seconds: float) -> None:
    """Any house moves, searches too. The match must not be locked."""
    until, stored = time.monotonic() + seconds, _StoredLog(table.match)
    while _play_one(table, stored) and time.monotonic() < until:
        pass


class _StoredLog:
    """The end of the log as it was before this table's moves, read once and only if a bot asks."""

    def __init__(self, match: Match) -> None:
        self._span = {match.id: (max(0, match.seq - MEMORY), match.seq)}
        self._entries: list[Entry] | None = None

    def told(self, table: Table, seat: int) -> list[dict[str, Any]]:
        if self._entries is None:
            self._entries = logs.read_many(self._span)[table.match.id]
        return [entry.told_to(seat) for entry in (self._entries + table.entries[-MEMORY:])[-MEMORY:]]


def _play_one(table: Table, stored: _StoredLog | None) -> bool:
    chance = next_chance(table)
    if chance is None or chance.ready_at > table.now:
        return False
    match, seat = table.match, chance.seat
    chair = table.chairs[seat]
    try:
        bot = house_bots(match.game)[chair.house or ""]
        if stored is None and not bot.quick:
            return False
        read_log = partial(stored.told, table, seat) if stored else tuple
        action = bot.choose(turn_at(table.referee, seat, bytes.fromhex(match.seed), read_log))
        if not bot.quick:
            table.look_at_the_time()
        if action is None and not chance.due:
            chair.passed_seq, table.changed = match.seq, True
        else:
            table.move(seat, action or "", "house")
    except DatabaseError:
        raise
    except Exception:
        logger.exception("%s failed, so the match is void", chair.house, extra={"match": match.id})
        table.void(Match.VoidReason.FAULT, "house")
    return True
