"""A game with its bookkeeping: turn numbers, log entries, and seats that leave before the end."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .log import Entry
from .rules.errors import MatchOver
from .rules.game import Game, Result, rank

TIMEOUTS_TO_FORFEIT = 3
_ENDING_BY_KIND = {"resign": "resigned", "forfeit": "forfeit"}


@dataclass(slots=True)
class Referee:
    """The server, the arena and `verify` all keep a match through this, so that they can't disagree."""

    game: Game
    seq: int
    turns: list[int]
    left: list[int]  # seats that resigned or forfeited, in that order
    cut_short: str | None = None  # the ending, once all seats but one have left
    fields_version: int = 0  # the game's, when the match was dealt: no entry of its log is older

    @classmethod
    def deal(
        cls, game: type[Game], seats: int, seed: bytes, options: Mapping[str, object] | None, at: str | None = None
    ) -> tuple[Self, Entry]:
        dealt, events = game.start(seats, seed, options)
        referee = cls(dealt, 1, [0] * seats, [], None, game.fields_version())
        return referee, Entry(1, "start", None, None, None, None, "house", at, events)

    @property
    def over(self) -> bool:
        return self.cut_short is not None or self.game.result is not None

    @property
    def to_act(self) -> list[int]:
        return [] if self.cut_short else self.game.to_act

    def legal(self, seat: int) -> list[str]:
        return [] if self.cut_short else self.game.legal(seat)

    @property
    def result(self) -> Result | None:
        """Seats that left rank below all who stayed, and the first to leave ranks last."""
        result = self.game.standing(self.cut_short) if self.cut_short else self.game.result
        if result is None or not self.left:
            return result
        merits = [
            (0, self.left.index(seat)) if seat in self.left else (1, -place) for seat, place in enumerate(result.ranks)
        ]
        return Result(rank(merits), result.scores, result.ending)

    def move(self, seat: int, action: str, by: str, at: str | None = None) -> Entry:
        if self.cut_short:
            raise MatchOver
        shown = self.game.shown_action(action)
        events = self.game.apply(seat, action)
        turn = self.turns[seat]
        self.turns[seat] = turn + 1
        self.seq += 1
        return Entry(self.seq, "move", seat, turn, action, shown, by, at, events)

    def leave(self, seat: int, kind: str, by: str, at: str | None = None) -> Entry:
        """`kind` is resign or forfeit. Unless that ends the match, a house bot must play on for the seat."""
        if self.over:
            raise MatchOver
        if seat in self.left:
            raise ValueError(f"Seat {seat} has left already.")
        self.left.append(seat)
        if len(self.left) == self.game.seats - 1:
            self.cut_short = _ENDING_BY_KIND[kind]
        self.seq += 1
        return Entry(self.seq, kind, seat, None, None, None, by, at, [])

    def copy(self) -> Self:
        return type(self)(self.game.copy(), self.seq, self.turns[:], self.left[:], self.cut_short, self.fields_version)

    def save(self) -> dict[str, Any]:
        return {
            "game": self.game.save(),
            "seq": self.seq,
            "turns": self.turns[:],
            "left": self.left[:],
            "cut_short": self.cut_short,
            "fields_version": self.fields_version,
        }

    @classmethod
    def load(cls, game: type[Game], saved: Mapping[str, Any]) -> Self:
        loaded, version = game.load(saved["game"]), saved.get("fields_version", 0)
        return cls(loaded, saved["seq"], saved["turns"][:], saved["left"][:], saved["cut_short"], version)
