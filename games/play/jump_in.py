"""The server's bots wait while a person could jump in, or no one would ever be quick enough."""

from cardhall.referee import Referee
from games.models import SeatState

PAUSE_MS = 2000
HOLD_MS = 10_000


def pause_ms(referee: Referee, states: list[SeatState]) -> int:
    """With several players outside the server it doesn't depend on their hands, or the pause would tell of a card."""
    if not referee.game.open_to_jump_in:
        return 0
    outside = [seat for seat, state in enumerate(states) if state.remote]
    people = [seat for seat in outside if states[seat].driver == "person" and seat not in referee.to_act]
    return PAUSE_MS if any(len(outside) > 1 or referee.legal(seat) for seat in people) else 0


def hold(referee: Referee, states: list[SeatState], seat: int, now: int) -> bool:
    """Give a seat time to finish its jump, once in each position. Says whether it did."""
    may_jump = referee.game.open_to_jump_in and seat not in referee.to_act and referee.legal(seat)
    if not may_jump or states[seat].left or states[seat].held_seq == referee.seq:
        return False
    states[seat].held_seq = referee.seq
    for state in states:
        state.ready_at = max(state.ready_at, now + HOLD_MS)
    return True


def end_hold(states: list[SeatState], seq: int) -> None:
    """The position `seq` has gone, so no one waits any longer for a jump that was begun in it."""
    if any(state.held_seq == seq for state in states):
        for state in states:
            state.ready_at = 0
