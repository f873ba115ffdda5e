"""A match in hand, being changed. Every move, whoever makes it, goes through `Table.move`.

A table changes its match in memory only. `games.storage.store` locks the match before, and saves it after.
"""

import random
from dataclasses import asdict

from cardhall.log import Entry
from cardhall.referee import TIMEOUTS_TO_FORFEIT, Referee
from common.times import now_ms, rfc3339, to_datetime
from common.uptime import Uptime
from games.models import Incident, Match, SeatState
from players.models import Player

STAND_IN = "house:eager"
_REACTION_SPREAD = 0.3


class MatchSession:
    def __init__(self, match: Match, uptime: Uptime, now: int | None = None) -> None:
        self.match, self.uptime = match, uptime
        self.seat_states: list[SeatState] = match.seat_states
        self.entries: list[Entry] = []
        self.incidents: list[Incident] = []
        self.changed = self.seats_changed = self.just_ended = False
        self.refresh_now(now)

    def refresh_now(self, now: int | None = None) -> None:
        self.now = now or now_ms()
        self.moment = to_datetime(self.now)
        self._at = rfc3339(self.moment)

    @property
    def referee(self) -> Referee:
        assert self.match.referee is not None, "The cards have not been dealt."
        return self.match.referee

    def place(self, seat: int, player: Player, *, seated: bool) -> None:
        """Seat a player, or only keep the seat for one who is invited."""
        clock = self.match.clock
        self.seat_states[seat] = SeatState(
            player_id=player.pk,
            name=player.name,
            version=player.version,
            seated=seated,
            is_bot=player.is_bot,
            webhook=bool(player.webhook_url),
            house=player.name if player.is_house else None,
            bank_ms=None if clock is None or player.is_house else round(clock.bank_seconds * 1000),
        )
        self.changed = self.seats_changed = True

    def deal_if_full(self) -> None:
        match = self.match
        if all(seat_state.seated for seat_state in self.seat_states):
            seed = bytes.fromhex(match.seed)
            match.referee, entry = Referee.deal(match.rules, len(self.seat_states), seed, match.options, self._at)
            match.status, match.started_at = Match.Status.ACTIVE, self.moment
            self._record(entry, {})

    def move(self, seat: int, action: str, by: str) -> None:
        """Raises IllegalAction, and then nothing has changed."""
        choices_before = self._choices_in_a_race()
        entry = self.referee.move(seat, action, by, self._at)
        self.match.moves += 1
        if by == "player":
            self.seat_states[seat].timeouts_in_a_row = 0
        self._record(entry, choices_before)

    def leave(self, seat: int, kind: str, by: str) -> None:
        entry = self.referee.leave(seat, kind, by, self._at)
        seat_state = self.seat_states[seat]
        seat_state.stop_clock(self.match.clock, self._clock_time, replied=False)
        seat_state.left, seat_state.house = kind, STAND_IN
        self.seats_changed = True
        self._record(entry, {})

    def void(self, reason: Match.VoidReason, by: str, seat: int | None = None) -> None:
        match = self.match
        match.seq += 1
        match.void_reason, match.result = reason, None
        self.entries.append(Entry(match.seq, "void", seat, None, None, None, by, self._at, []))
        self._end(Match.Status.VOID)

    def fire_clocks(self) -> None:
        """Move for each seat whose deadline has passed while we were there to hear it."""
        while self.match.active and (late := self.deadlines()) and min(late)[0] <= self.uptime.alive_at:
            self._time_out(min(late)[1])

    def deadlines(self) -> list[tuple[int, int]]:
        """(deadline, seat) for each clock that runs."""
        clock, downtime = self.match.clock, self.uptime.downtime
        return [
            (at, seat)
            for seat, seat_state in enumerate(self.seat_states)
            if (at := seat_state.deadline(clock, downtime))
        ]

    def start_clock(self, seat: int) -> None:
        self.seat_states[seat].since = self.now - self.uptime.downtime
        self.changed = True

    def report(self, seat: int, kind: Incident.Kind, detail: str, secret: str = "") -> None:
        seat_state = self.seat_states[seat]
        if seat_state.is_bot and seat_state.player_id:
            self.incidents.append(
                Incident(
                    player_id=seat_state.player_id, match=self.match, kind=kind, detail=detail, secret_detail=secret
                )
            )

    def _time_out(self, seat: int) -> None:
        seat_state, turn = self.seat_states[seat], self.referee.turns[seat]
        action = self.referee.game.default_action(seat)
        seat_state.bank_ms = 0
        seat_state.timeouts += 1
        seat_state.timeouts_in_a_row += 1
        self.move(seat, action, "clock")
        missed, played = f"No move came in time for turn {turn}.", f"The clock played `{action}`."
        if self.entries[-1].shown_action == action:
            self.report(seat, Incident.Kind.TIMEOUT, f"{missed} {played}")
        else:
            self.report(seat, Incident.Kind.TIMEOUT, missed, played)
        if seat_state.timeouts_in_a_row >= TIMEOUTS_TO_FORFEIT and self.match.active:
            self.leave(seat, "forfeit", "clock")
            self.report(seat, Incident.Kind.FORFEIT, f"Forfeited, after {TIMEOUTS_TO_FORFEIT} timeouts in a row.")

    @property
    def _clock_time(self) -> int:
        """A move is timed by its arrival, not by when it got the lock."""
        return self.uptime.alive_at - self.uptime.downtime

    def _record(self, entry: Entry, choices_before: dict[int, set[str]]) -> None:
        match = self.match
        self.entries.append(entry)
        match.seq, match.handed_at, self.changed = entry.seq, 0, True
        self._press_clocks(entry)
        if result := self.referee.over and self.referee.result:
            match.result = asdict(result)
            self._end(Match.Status.FINISHED)
        elif match.house_delay:
            self._delay_house(entry, choices_before)

    def _press_clocks(self, entry: Entry) -> None:
        for seat, seat_state in enumerate(self.seat_states):
            if seat_state.house:
                continue
            moved, due = seat == entry.seat, seat in self.referee.to_act
            if seat_state.due and (moved or not due):
                seat_state.stop_clock(self.match.clock, self._clock_time, replied=moved and entry.by == "player")
            if due and not seat_state.due:
                seat_state.due = True
                if not seat_state.webhook:
                    self.start_clock(seat)

    def _choices_in_a_race(self) -> dict[int, set[str]]:
        match = self.match
        if not (match.house_delay and match.rules.is_race(match.options)):
            return {}
        return {
            seat: set(self.referee.legal(seat)) for seat, seat_state in enumerate(self.seat_states) if seat_state.house
        }

    def _delay_house(self, entry: Entry, choices_before: dict[int, set[str]]) -> None:
        """In a race a house bot reacts like a person: unevenly, and afresh only to a chance that is new."""
        spread = _REACTION_SPREAD if self.match.rules.is_race(self.match.options) else 0
        for seat, seat_state in enumerate(self.seat_states):
            nothing_new = seat in choices_before and choices_before[seat].issuperset(self.referee.legal(seat))
            if seat_state.house and (seat == entry.seat or not nothing_new):
                seat_state.ready_at = self.now + round(
                    self.match.house_delay * 1000 * random.uniform(1 - spread, 1 + spread)
                )

    def _end(self, status: Match.Status) -> None:
        match = self.match
        match.status, match.ended_at = status, match.ended_at or self.moment
        match.counted = match.packed = False
        for seat_state in self.seat_states:
            seat_state.due, seat_state.since = False, None
        self.changed = self.seats_changed = self.just_ended = True
