"""House bots. They are shown a seat's view and log, like any other player."""

import logging
import time
from functools import partial
from typing import Any

from django.db import Error as DatabaseError

from cardhall.bots import MEMORY, house_bots
from cardhall.bots.turn import turn_at
from cardhall.log import Entry
from games.models import Match
from games.play import bot_turns
from games.play.driver import ServerDriver, Task, register
from games.play.session import MatchSession
from games.storage import logs

logger = logging.getLogger(__name__)

STAND_IN = "house:eager"
"""Plays on for a seat whose player has left."""


@register
class HouseDriver(ServerDriver):
    name = "house"

    def move_at_once(self, session: MatchSession, seat: int) -> bool:
        return play_turn(session, seat, None)

    def task(self, match: Match) -> Task:
        return Task("games.play_house", (match.id, match.seq), "bulk" if match.unattended else "house")


class RecentLog:
    """The end of a match's log, for a bot that searches. It is read once, and only if the bot asks for it."""

    def __init__(self, match: Match) -> None:
        self._span = {match.id: (max(0, match.seq - MEMORY), match.seq)}
        self._entries: list[Entry] | None = None

    def told(self, session: MatchSession, seat: int) -> list[dict[str, Any]]:
        if self._entries is None:
            self._entries = logs.read_many(self._span)[session.match.id]
        return [entry.told_to(seat) for entry in (self._entries + session.entries[-MEMORY:])[-MEMORY:]]


def play_for(session: MatchSession, seconds: float) -> None:
    """Play while a house bot is next, searches included. The match must not be locked."""
    until, log = time.monotonic() + seconds, RecentLog(session.match)
    while (seat := bot_turns.ready_seat(session)) is not None and session.seat_states[seat].mover == "house":
        play_turn(session, seat, log)
        if time.monotonic() >= until:
            return


def play_turn(session: MatchSession, seat: int, log: RecentLog | None) -> bool:
    """Move or pass for a house seat. With no log, a bot that searches does nothing and the answer is False."""
    match, state = session.match, session.seat_states[seat]
    name = STAND_IN if state.left else state.name
    try:
        bot = house_bots(match.game)[name or ""]
        if log is None and not bot.quick:
            return False
        read_log = partial(log.told, session, seat) if log else tuple
        turn = turn_at(session.referee, seat, bytes.fromhex(match.seed), read_log)
        action = bot.choose(turn)
        if not bot.quick:
            session.refresh_now()
        if action is None and not turn.due:
            session.let_pass(seat)
        else:
            session.move(seat, action or "", "house")
    except DatabaseError:
        raise
    except Exception:
        logger.exception("%s failed, so the match is void", name, extra={"match": match.id})
        session.void(Match.VoidReason.FAULT, "house")
    return True
