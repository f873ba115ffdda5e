"""When the server must next act on a match unasked. The answer is kept in a column, for the sweep and for waiters."""

from common.times import to_ms
from games.drivers import house
from games.models import Match

from .session import MatchSession

_DAY_MS = 86_400_000
WAITING_MS = _DAY_MS
IDLE_MS = 7 * _DAY_MS
# How long a task may take to start before it is taken for lost and sent again.
_HOUSE_TASK_MS = 3000
_BULK_TASK_MS = 10_000
_WEBHOOK_TASK_MS = 2000


def expiry(session: MatchSession) -> int | None:
    """When a match that no one comes to, or no one moves in, is void."""
    match = session.match
    if match.status == Match.Status.WAITING:
        return to_ms(match.created_at) + WAITING_MS
    if match.active and match.clock is None:
        return (session.now if session.changed else to_ms(match.changed_at)) + IDLE_MS
    return None


def awaits_a_call(session: MatchSession) -> list[int]:
    """The players whose clocks will start when their webhooks are called."""
    return [c.player_id for c in session.seat_states if c.webhook and c.due and c.since is None and c.player_id]


def plan(session: MatchSession) -> tuple[int | None, bool]:
    """The time to look again, and whether a worker must be asked now to move for the house."""
    match, hand_over = session.match, False
    if match.over:
        return None, False
    times = [at for at, _ in session.deadlines()]
    if expires := expiry(session):
        times.append(expires)
    if awaits_a_call(session):
        times.append(session.now + _WEBHOOK_TASK_MS)
    if chance := house.next_chance(session):
        if chance.ready_at > session.now:
            times.append(chance.ready_at)
        else:
            patience = _BULK_TASK_MS if match.unattended else _HOUSE_TASK_MS
            hand_over = match.handed_at + patience <= session.now
            times.append((session.now if hand_over else match.handed_at) + patience)
    return min(times, default=None), hand_over
