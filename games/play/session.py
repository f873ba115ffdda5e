"""Applies moves and clock changes to one match, in memory. `games.services.sessions` locks and saves it."""

import random
from dataclasses import asdict
from typing import NamedTuple

from django.conf import settings

from cardhall.bots.answers import clean_note
from cardhall.log import Entry
from cardhall.match_json import Left
from cardhall.referee import Referee
from common import limits
from common.times import now_ms, rfc3339, to_datetime
from common.uptime import Uptime
from games.models import DriverName, Incident, Match, SeatState
from games.workflows import HostedVersion, workflows
from players.models import Player

from . import jump_in

_REACTION_SPREAD = 0.3


class Task(NamedTuple):
    """A Celery task to queue once the match is saved."""

    name: str
    args: tuple[str | int, ...]
    queue: str | None = None


class MatchSession:
    """Every move, whoever makes it, goes through `move`."""

    def __init__(self, match: Match, uptime: Uptime, now: int | None = None) -> None:
        self.match, self.uptime = match, uptime
        self.seat_states: list[SeatState] = match.seat_states
        self.entries: list[Entry] = []
        self.incidents: list[Incident] = []
        self.notes: dict[int, list[tuple[int, int | None, str]]] = {}
        self.tasks: list[Task] = []
        self.changed = self.seats_changed = self.just_ended = False
        self.server_seats = self._find_server_seats()
        self.refresh_now(now)

    def refresh_now(self, now: int | None = None) -> None:
        self.now = now or now_ms()
        self.moment = to_datetime(self.now)
        self._at = rfc3339(self.moment)

    @property
    def referee(self) -> Referee:
        assert self.match.referee is not None, "The cards have not been dealt."
        return self.match.referee

    def place(
        self, seat: int, player: Player, *, seated: bool, challenged: bool = False, version: HostedVersion | None = None
    ) -> None:
        """Seat a player, or only reserve the seat for one who is invited. `version` plays in place of its own."""
        state = self.seat_states[seat] = SeatState(
            player_id=player.pk,
            name=player.name,
            version=player.version,
            guest_of=player.guest_of_id,
            display_name=player.display_name,
            driver=_driver_name(player),
            seated=seated,
            challenged=challenged,
            downtime=self.seat_states[seat].downtime,
        )
        if version is None and player.plays_hosted:
            version = workflows.version_for(player, self.match.game)
        if version is not None and settings.HOSTING:
            state.driver, state.version, state.hosted_version_id = "hosted", version.name, version.pk
        if self.match.clock and not state.in_server:
            state.bank_ms = round(self.match.clock.bank_seconds * 1000)
        self._reseated()

    def vacate(self, seat: int) -> None:
        """Open a seat again, before the deal."""
        self.seat_states[seat] = SeatState(downtime=self.seat_states[seat].downtime)
        self._reseated()

    def drop_empty_seats(self) -> None:
        """Before the deal. The players who sit keep their order."""
        self.seat_states[:] = [state for state in self.seat_states if state.seated]
        self._reseated()

    def deal_if_full(self) -> None:
        match = self.match
        if all(state.seated for state in self.seat_states):
            seed = bytes.fromhex(match.seed)
            match.referee, entry = Referee.deal(match.rules, len(self.seat_states), seed, match.options, self._at)
            match.status, match.started_at = Match.Status.ACTIVE, self.moment
            self._record(entry, {})

    def move(self, seat: int, action: str, by: str, note: str | None = None) -> None:
        """Raises IllegalAction, and then nothing has changed."""
        choices_before = self._choices_in_a_race() if self.server_seats else {}
        entry = self.referee.move(seat, action, by, self._at)
        self.match.moves += 1
        if by == "player":
            self.seat_states[seat].timeouts_in_a_row = 0
        if note:
            self._keep_note(seat, entry, note)
        self._record(entry, choices_before)

    def let_pass(self, seat: int) -> None:
        """Record that a bot of the server's lets a chance to move out of turn go by, so that it isn't asked again."""
        self.seat_states[seat].passed_seq, self.match.task_queued_at, self.changed = self.match.seq, 0, True

    def leave(self, seat: int, kind: Left, by: str) -> None:
        """Resign or forfeit. A house bot plays on for the seat."""
        entry = self.referee.leave(seat, kind, by, self._at)
        state = self.seat_states[seat]
        state.stop_clock(self.match.clock, self._clock_time, replied=False)
        state.left = kind
        self._reseated()
        self._record(entry, {})

    def void(self, reason: Match.VoidReason, by: str, seat: int | None = None) -> None:
        match = self.match
        match.seq += 1
        match.void_reason, match.result = reason, None
        self.entries.append(Entry(match.seq, "void", seat, None, None, None, by, self._at, []))
        self._end(Match.Status.VOID)

    def deadlines(self) -> list[tuple[int, int]]:
        """(deadline, seat) for each clock that runs. They are later than those shown while the server lags."""
        clock, downtime = self.match.clock, self.uptime.downtime + self.uptime.grace_ms
        states = enumerate(self.seat_states)
        return [(at, seat) for seat, state in states if state.due and (at := state.deadline(clock, downtime))]

    def begin_turn(self, seat: int) -> None:
        """A webhook's clock starts later, with our call, so that it doesn't pay for our queue."""
        if self.seat_states[seat].driver != "webhook":
            self.start_clock(seat)

    def start_clock(self, seat: int) -> None:
        self.seat_states[seat].since = self.now - self.uptime.downtime
        self.changed = True

    def report(self, seat: int, kind: Incident.Kind, detail: str, secret: str = "", cause: str = "") -> None:
        """Record an incident for a bot's owner. People and house bots have none."""
        state = self.seat_states[seat]
        if state.driver not in ("person", "house") and state.player_id:
            texts = {"detail": detail, "secret_detail": secret, "cause": cause}
            self.incidents.append(
                Incident(player_id=state.player_id, match=self.match, kind=kind, draft=state.plays_draft, **texts)
            )

    def _find_server_seats(self) -> list[int]:
        return [seat for seat, state in enumerate(self.seat_states) if state.in_server]

    def _reseated(self) -> None:
        self.changed = self.seats_changed = True
        self.server_seats = self._find_server_seats()

    @property
    def _clock_time(self) -> int:
        """A move is timed by its arrival, not by when it got the lock, and is excused the server's lag."""
        return self.uptime.alive_at - self.uptime.downtime - self.uptime.grace_ms

    def _keep_note(self, seat: int, entry: Entry, note: str) -> None:
        """A note past a limit is cut short, since refusing it would cost the move."""
        state = self.seat_states[seat]
        if kept := clean_note(note[: limits.NOTES_LENGTH - state.note_length]):
            state.note_length += len(kept)
            self.notes.setdefault(seat, []).append((entry.seq, entry.turn, kept))

    def _record(self, entry: Entry, choices_before: dict[int, set[str]]) -> None:
        match = self.match
        self.entries.append(entry)
        match.seq, match.task_queued_at, self.changed = entry.seq, 0, True
        self._update_clocks(entry)
        if result := self.referee.over and self.referee.result:
            match.result = asdict(result)
            self._end(Match.Status.FINISHED)
            return
        if match.options.get("jump_in"):
            jump_in.end_hold(self.seat_states, entry.seq - 1)
        if not self.server_seats:
            return
        if match.house_delay:
            self._delay_bots(entry, choices_before)
        if pause := jump_in.pause_ms(self.referee, self.seat_states):
            for state in self.seat_states:
                state.ready_at = max(state.ready_at, self.now + pause)

    def _update_clocks(self, entry: Entry) -> None:
        to_act = self.referee.to_act
        for seat, state in enumerate(self.seat_states):
            if seat in self.server_seats:
                continue
            moved, due = seat == entry.seat, seat in to_act
            if state.due and (moved or not due):
                state.stop_clock(self.match.clock, self._clock_time, replied=moved and entry.by == "player")
            if due and not state.due:
                state.due = True
                self.begin_turn(seat)

    def _choices_in_a_race(self) -> dict[int, set[str]]:
        match = self.match
        if not (match.house_delay and match.rules.is_race(match.options)):
            return {}
        return {seat: set(self.referee.legal(seat)) for seat in self.server_seats}

    def _delay_bots(self, entry: Entry, choices_before: dict[int, set[str]]) -> None:
        """In a race the server's bots react like people: unevenly, and afresh only to a chance that is new."""
        spread = _REACTION_SPREAD if self.match.rules.is_race(self.match.options) else 0
        for seat, state in enumerate(self.seat_states):
            nothing_new = seat in choices_before and choices_before[seat].issuperset(self.referee.legal(seat))
            if state.in_server and (seat == entry.seat or not nothing_new):
                delay = self.match.house_delay * random.uniform(1 - spread, 1 + spread)
                state.ready_at = self.now + round(delay * 1000)

    def _end(self, status: Match.Status) -> None:
        match = self.match
        match.status, match.ended_at = status, match.ended_at or self.moment
        match.counted = match.packed = False
        for state in self.seat_states:
            state.due, state.since = False, None
        self.changed = self.seats_changed = self.just_ended = True


def _driver_name(player: Player) -> DriverName:
    """For a seat that no upload plays."""
    if player.is_house:
        return "house"
    if player.is_bot:
        return "webhook" if player.webhook_url else "dial_out"
    return "person"
