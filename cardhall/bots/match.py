"""Which bot is asked next, and a match in this process for bots to play."""

from collections.abc import Container, Iterable, Mapping, Sequence
from functools import partial
from hashlib import sha256
from typing import Any

from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.rules import Game

from .turn import Turn, TurnBuilder, position_at


def seats_to_ask(referee: Referee, seed: bytes, seats: Iterable[int], passed: Container[int] = ()) -> list[int]:
    """Those of `seats` that may move now, in the order in which to ask them. The server and the kit share this rule.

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


class BotMatch:
    def __init__(
        self, game: type[Game], seats: int, seed: bytes, options: Mapping[str, object], match: str = ""
    ) -> None:
        self.seed = seed
        self.referee, dealt = Referee.deal(game, seats, seed, options)
        self.entries = [dealt]
        self.seats = [TurnBuilder(match) for _ in range(seats)]
        self._told: list[list[dict[str, Any]]] = [[] for _ in range(seats)]

    def next_to_ask(self, among: Sequence[int] | None = None) -> int | None:
        """A seat that was asked in this position, and made no move, has let its chance go."""
        seq = self.referee.seq
        passed = [number for number, seat in enumerate(self.seats) if seat.asked_at == seq]
        ready = seats_to_ask(self.referee, self.seed, range(len(self.seats)) if among is None else among, passed)
        return ready[0] if ready else None

    def turn(self, seat: int) -> Turn:
        position = position_at(self.referee, seat, self.seed)
        return self.seats[seat].turn(position, partial(self.log_told_to, seat), self.referee.seq)

    def move(self, seat: int, action: str, by: str = "player") -> Entry:
        self.entries.append(entry := self.referee.move(seat, action, by))
        return entry

    def log_told_to(self, seat: int) -> list[dict[str, Any]]:
        told = self._told[seat]
        told.extend([entry.told_to(seat) for entry in self.entries[len(told) :]])
        return told
