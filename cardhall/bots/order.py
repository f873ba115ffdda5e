"""Which bot is asked next. The server and the kit share this rule, so that a match plays the same in both."""

from collections.abc import Container, Iterable
from hashlib import sha256

from cardhall.referee import Referee


def seats_to_ask(referee: Referee, seed: bytes, seats: Iterable[int], passed: Container[int] = ()) -> list[int]:
    """Those of `seats` that may move now, in the order in which to ask them.

    A seat with a chance to call or catch comes before the seats that are due, or its chance would be gone. It is left
    out if it is in `passed`: the seats that have let this position go by. Ties are settled by a lot drawn from the
    match's seed, so no seat is favoured, and two seats keep their order whichever others are in `seats`.
    """
    if referee.cut_short:
        return []
    game = referee.game
    due = game.to_act
    ready = [seat for seat in seats if seat in due or (seat not in passed and game.legal(seat))]
    if len(ready) > 1:
        ready.sort(key=lambda seat: (seat in due, sha256(b"order:%d:%d:%b" % (referee.seq, seat, seed)).digest()))
    return ready
