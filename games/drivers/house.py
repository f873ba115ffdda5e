"""House bots. They are shown a seat's view and log, like any other player."""

import logging
import time
from collections.abc import Callable

from cardhall.bots import MEMORY, house_bots
from cardhall.bots.asking import ask
from cardhall.bots.house import STAND_IN
from cardhall.bots.runners import FunctionRunner
from cardhall.bots.search import starts_a_round
from cardhall.bots.turn import ToldLog, turn_at
from cardhall.log import Entry
from games.models import Match
from games.play import bot_turns
from games.play.driver import ServerDriver
from games.play.session import MatchSession, Task
from games.storage import logs

logger = logging.getLogger(__name__)


class HouseDriver(ServerDriver):
    def move_at_once(self, session: MatchSession, seat: int) -> bool:
        return play_turn(session, seat, None)

    def task(self, match: Match) -> Task:
        return Task("games.play_house", (match.id, match.seq), "bulk" if match.unattended else "house")


class RecentLog:
    """The end of a match's log and all of the round, for a bot that searches."""

    def __init__(self, match: Match) -> None:
        self._unread = match.seq  # the entries up to this one
        self._entries: list[Entry] = []

    def reader(self, session: MatchSession, seat: int) -> Callable[[], ToldLog]:
        """The database is read here and not inside the bot, where its failure would count as the bot's."""
        match_id, has_rounds = session.match.id, session.referee.game.has_rounds
        while self._unread and (not self._entries or (has_rounds and not self._has_a_deal())):
            after = max(0, self._unread - MEMORY)
            self._entries[:0] = logs.read_many({match_id: (after, self._unread)})[match_id]
            self._unread = after
        return lambda: [entry.told_to(seat) for entry in self._entries + session.entries]

    def _has_a_deal(self) -> bool:
        return any(starts_a_round(entry.events) for entry in reversed(self._entries))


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
    bot = house_bots(match.game).get(name or "")
    searches = bot is not None and not bot.quick
    if searches and log is None:
        return False
    read_log = log.reader(session, seat) if searches and log else tuple
    try:
        assert bot is not None, "There is no such house bot."
        turn = turn_at(session.referee, seat, bytes.fromhex(match.seed), read_log)
        action, _, mistake = ask(FunctionRunner(bot.choose), turn)
        if mistake:
            raise RuntimeError(mistake.detail)
        if searches:
            session.refresh_now()
        if action is None:
            session.let_pass(seat)
        else:
            session.move(seat, action, "house")
    except Exception:
        logger.exception("%s failed, so the match is void", name, extra={"match": match.id})
        session.void(Match.VoidReason.FAULT, "house")
    return True
