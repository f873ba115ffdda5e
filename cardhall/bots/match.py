"""A match in this process, for bots to play: the referee, the log, and which seat is asked next."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.rules import Game

from .order import seats_to_ask
from .turn import Turn, TurnBuilder, position_at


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
