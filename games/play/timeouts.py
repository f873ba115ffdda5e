"""What happens when time runs out: a default move, a forfeit after several, or a match that expires."""

from cardhall.referee import TIMEOUTS_TO_FORFEIT
from common.times import to_ms
from games.models import Incident, Match

from .driver import driver_for
from .session import MatchSession

_DAY_MS = 86_400_000
WAITING_MS = _DAY_MS
QUEUED_MS = 600_000  # a player who has queued for longer has most likely gone, and would only lose on time
IDLE_MS = 7 * _DAY_MS


def apply(session: MatchSession) -> None:
    """Act on every deadline that passed while the server was up to take a move."""
    for seat in (late := late_seats(session)):
        driver_for(session.seat_states[seat].driver).deadline_passed(session, seat)
    while late and session.match.active and (late := late_seats(session)):
        _time_out(session, late[0])
    if (expires := expiry(session)) and expires <= session.uptime.alive_at:
        session.void(Match.VoidReason.EXPIRED, "clock")


def late_seats(session: MatchSession) -> list[int]:
    """Earliest deadline first."""
    return [seat for at, seat in sorted(session.deadlines()) if at <= session.uptime.alive_at]


def expiry(session: MatchSession) -> int | None:
    """When a match that no one joins, or an unclocked one that no one moves in, becomes void."""
    match = session.match
    if match.status == "waiting":
        if match.queued:
            return to_ms(match.created_at) + QUEUED_MS
        # No one can join during an outage. A table from an earlier release has no record of those before it.
        before = session.seat_states[0].downtime
        return to_ms(match.created_at) + WAITING_MS + (0 if before is None else session.uptime.downtime - before)
    if match.clock is None and match.active:
        changed = session.now if session.changed else to_ms(match.changed_at)
        # A seat's clock time leaves out the server's downtime, so a week's outage voids no match.
        began = [state.since + session.uptime.downtime for state in session.seat_states if state.since is not None]
        return max([changed, *began]) + IDLE_MS
    return None


def move_for(session: MatchSession, seat: int, note: str | None = None) -> str:
    """Count a timeout, and make the default move. Call `forfeit_if_due` after it."""
    state, action = session.seat_states[seat], session.referee.game.default_action(seat)
    state.timeouts += 1
    state.timeouts_in_a_row += 1
    session.move(seat, action, "clock", note)
    return action


def forfeit_if_due(session: MatchSession, seat: int) -> None:
    if session.seat_states[seat].timeouts_in_a_row >= TIMEOUTS_TO_FORFEIT and session.match.active:
        session.report(seat, Incident.Kind.FORFEIT, f"Forfeited, after {TIMEOUTS_TO_FORFEIT} timeouts in a row.")
        session.leave(seat, "forfeit", "clock")


def _time_out(session: MatchSession, seat: int) -> None:
    turn = session.referee.turns[seat]
    session.seat_states[seat].bank_ms = 0
    action = move_for(session, seat)
    missed, played = f"No move came in time for turn {turn}.", f"The clock played `{action}`."
    if session.entries[-1].shown_action == action:
        session.report(seat, Incident.Kind.TIMEOUT, f"{missed} {played}")
    else:
        session.report(seat, Incident.Kind.TIMEOUT, missed, played)
    forfeit_if_due(session, seat)
