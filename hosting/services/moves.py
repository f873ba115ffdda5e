"""Playing a match's hosted seats, a slice at a time. A bot thinks without the match's lock."""

import logging
import math
import time

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections

from cardhall.bots.asking import Decision
from cardhall.log import Entry
from cardhall.sandbox import BadUpload, SandboxUnavailable, cpu_seconds
from common import uptime
from games.drivers import house
from games.models import Incident, Match
from games.play import bot_turns, timeouts
from games.play.session import MatchSession
from games.services import maintenance, sessions
from games.storage import logs, matches
from hosting.play import live_seats, replies
from hosting.play.live_seats import LiveSeat

from . import holding, programs

logger = logging.getLogger(__name__)

SLICE_SECONDS = 0.5


def play_slice(match_id: str) -> bool:
    """True if there is more to play at once."""
    found = matches.read([match_id])
    if not (found and found[0].active and holding.hold(found[0])):
        return False
    session = MatchSession(found[0], uptime.in_worker())
    if timeouts.late_seats(session) or not session.match.installed:
        maintenance.advance([match_id], session.uptime)
        return False
    if not settings.HOSTING:
        maintenance.void(match_id, only=Match.Status.ACTIVE)
        return False
    try:
        if session.match.worker_tries > holding.MOST_TRIES:
            raise RuntimeError("Every worker that takes up the match dies.")
        return _Slice(session).play()
    except (DatabaseError, SandboxUnavailable):
        holding.release(match_id)
        raise  # the sweep queues it again
    except Exception:
        logger.exception("The match can't be played on, so it is void", extra={"match": match_id})
        maintenance.void(match_id, Match.VoidReason.FAULT, "house", only=Match.Status.ACTIVE)
        return False
    finally:
        close_old_connections()


class _Slice:
    """Instances that aren't kept at its end are freed with it, since they were asked what was never saved."""

    def __init__(self, session: MatchSession) -> None:
        self._session, self._match = session, session.match
        self._began, self._until = cpu_seconds(), time.monotonic() + SLICE_SECONDS
        self._live: dict[int, LiveSeat] = {}
        self._resident = live_seats.resident_bytes()
        self._first_unsent = 0  # the seq after which `_stored` begins
        self._stored: list[Entry] = []

    def play(self) -> bool:
        session, states = self._session, self._session.seat_states
        first = bot_turns.ready_seat(session)
        if first is None or (states[first].mover != "hosted" and not self._match.unattended):
            return False
        seats = range(len(states)) if self._match.unattended else [first]
        for seat in (seat for seat in seats if states[seat].mover == "hosted"):
            try:
                up_to_date = self._prepare(seat)
            except BadUpload as refusal:
                return self._resign(seat, str(refusal))
            if not up_to_date:
                return self._keep(more=True)
        self._first_unsent = min((live.sandboxed.asked_seq for live in self._live.values()), default=self._match.seq)
        self._stored = logs.read(self._match, self._first_unsent)
        close_old_connections()  # back to the pool, while the bots think
        return self._play_unattended() if self._match.unattended else self._play_one_turn(first)

    def _prepare(self, seat: int) -> bool:
        """False if it had to catch up. The match may have moved on meanwhile, so the next slice reads it again."""
        state = self._session.seat_states[seat]
        state.hosted = state.hosted or programs.new_record(self._match, state)
        live = live_seats.take(self._match.id, seat)
        if live is None or live.sandboxed.asked_seq > state.asked_seq:
            live = LiveSeat(programs.new_seat(state))
        self._live[seat] = live
        if live.sandboxed.asked_seq == state.asked_seq:
            return True
        logger.info("A hosted bot is rebuilt from the log", extra={"match": self._match.id})
        live.catch_up(self._match, seat, self._until)
        return False

    def _ask(self, seat: int) -> tuple[Decision, int]:
        """Its decision, and the fuel that it has used in the match so far."""
        live, referee, entries = self._live[seat], self._session.referee, self._session.entries
        start = live.sandboxed.asked_seq - self._first_unsent
        unsent = self._stored[start:] + entries[max(0, start - len(self._stored)) :]
        return live.ask(self._match, referee, seat, unsent), live.sandboxed.fuel_used

    def _play_unattended(self) -> bool:
        """No one else moves here, so many moves are saved at once, as a packed log."""
        session, recent = self._session, house.RecentLog(self._match)
        began = now = time.monotonic()
        took = [0.0] * len(session.seat_states)
        while (seat := bot_turns.ready_seat(session)) is not None and now < began + SLICE_SECONDS:
            if session.seat_states[seat].mover == "hosted":
                replies.apply(session, seat, session.referee.seq, *self._ask(seat))
                took[seat] += time.monotonic() - now
            else:
                house.play_turn(session, seat, recent)
            now = time.monotonic()
        session.refresh_now()
        self._match.worker_ms += (cpu_ms := self._cpu_ms())
        # The CPU clock is slow to read, so the seats share the slice's CPU time as they shared its wall time.
        for state, seconds in zip(session.seat_states, took, strict=True):
            state.cpu_ms += round(cpu_ms * seconds / (now - began)) if seconds else 0
        self._match.worker_tries = 0
        self._match.task_queued_at = session.now  # this worker goes on with it, so no other is asked to
        if not sessions.save_unless_changed(session):
            return True
        return self._keep(more=True) if self._match.active else False

    def _play_one_turn(self, seat: int) -> bool:
        """Others may move while the bot thinks, so its reply is applied to the match as it is by then."""
        before, seq = self._session.seat_states[seat], self._match.seq
        reply = self._ask(seat)
        with sessions.lock_one(self._match.id, uptime.in_worker()) as session:
            state = session.seat_states[seat]
            if not session.match.active or state.left or state.asked_seq != before.asked_seq:
                return False
            state.hosted = state.hosted or before.hosted
            session.match.worker_ms += (cpu_ms := self._cpu_ms())
            state.cpu_ms += cpu_ms
            session.match.task_queued_at = session.match.worker_tries = 0
            replies.apply(session, seat, seq, *reply)
        return self._keep(more=False) if session.match.active else False

    def _resign(self, seat: int, why: str) -> bool:
        with sessions.lock_one(self._match.id, uptime.in_worker()) as session:
            if session.match.active and not session.seat_states[seat].left:
                session.report(seat, Incident.Kind.ERROR, f"It could not be started, and so resigned. {why}")
                session.leave(seat, "resign", "player")
        return self._keep(more=False)

    def _keep(self, *, more: bool) -> bool:
        live_seats.keep(self._match.id, self._live, self._resident)
        return more

    def _cpu_ms(self) -> int:
        return math.ceil((cpu_seconds() - self._began) * 1000)
