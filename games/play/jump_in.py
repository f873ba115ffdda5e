"""The server's bots wait while a person could jump in, or no one would ever be quick enough."""

from cardhall.referee import Referee
from games.models import SeatState

PAUSE_MS = 2000


def pause_ms(referee: Referee, states: list[SeatState]) -> int:
    """With several players outside the server it doesn't depend on their hands, or the pause would tell of a card."""
    if not referee.game.open_to_jump_in:
        return 0
    outside = [seat for seat, state in enumerate(states) if state.remote]
    people = [seat for seat in outside if states[seat].driver == "person" and seat not in referee.to_act]
    return PAUSE_MS if any(len(outside) > 1 or referee.legal(seat) for seat in people) else 0
