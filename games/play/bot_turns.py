"""Which of the seats that the server plays is asked next, and when. The order is the library's, as in the arena."""

from cardhall.bots.match import seats_to_ask

from .driver import driver_for
from .session import MatchSession

_MOVES_UNDER_LOCK = 12


def waiting_seats(session: MatchSession) -> list[int]:
    """The server's seats that may move, in order, whether or not their delays have run out."""
    match, states, seats = session.match, session.seat_states, session.server_seats
    if not (seats and match.active):
        return []
    passed = [seat for seat in seats if states[seat].passed_seq == match.seq]
    return seats_to_ask(session.referee, bytes.fromhex(match.seed), seats, passed)


def ready_seat(session: MatchSession) -> int | None:
    """The first of the waiting seats whose delay has run out."""
    return next((seat for seat in waiting_seats(session) if session.seat_states[seat].ready_at <= session.now), None)


def play_instant_moves(session: MatchSession) -> None:
    """A few moves that take no thought, so that a player's request can come back with the replies."""
    for _ in range(_MOVES_UNDER_LOCK):
        if (seat := ready_seat(session)) is None or session.match.unattended:
            return
        if not driver_for(session.seat_states[seat].mover).move_at_once(session, seat):
            return
