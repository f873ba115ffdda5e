"""When the server must next act on a match unasked. `Match.due_at` keeps the answer, for the sweep and for waiters."""

from common.uptime import CLOCK_STEP_MS

from . import bot_turns, jump_in, timeouts
from .driver import driver_for
from .session import MatchSession


def schedule(session: MatchSession) -> int | None:
    """Have each driver request the moves that it owes, and give the time to look at the match again."""
    states = session.seat_states
    times = [driver_for(state.driver).send_news(session, seat) for seat, state in enumerate(states)]
    if session.match.over:
        return None
    times += [at for at, _ in session.deadlines()]
    times.append(timeouts.expiry(session))
    if waiting := bot_turns.waiting_seats(session):
        _forget_times_from_before_a_clock_step(session)
    for seat in waiting:
        if states[seat].ready_at <= session.now:
            times.append(driver_for(states[seat].mover).request_move(session, seat))
            break
        times.append(states[seat].ready_at)
    return min(filter(None, times), default=None)


def _forget_times_from_before_a_clock_step(session: MatchSession) -> None:
    """Once the wall clock has stepped back, these would hold a server's bot up for the length of the step."""
    match, impossibly_late = session.match, session.now + CLOCK_STEP_MS
    if match.task_queued_at > impossibly_late:
        match.task_queued_at = 0
    for state in session.seat_states:
        if state.ready_at > impossibly_late + jump_in.HOLD_MS + 2000 * match.house_delay:
            state.ready_at = 0
