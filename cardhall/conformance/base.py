"""What every part of the suite stands on."""

from collections.abc import Sequence
from typing import ClassVar

from cardhall.rules import Game, RulesError

from .matches import Match, Move, made_up


class Checks:
    game: ClassVar[type[Game]]
    match_count: ClassVar[int] = 24

    def matches(self) -> Sequence[Match]:
        """Override this to add recorded matches that reach the rare rules."""
        return [made_up(self.game, number) for number in range(self.match_count)]

    def moves(self) -> list[Move]:
        return [move for match in self.matches() for move in match.moves]


def cards(game: Game) -> list[int]:
    return sorted(bytes.fromhex("".join(game.save()["cards"])))


def refusal(game: Game, seat: int, action: str) -> RulesError:
    try:
        game.apply(seat, action)
    except RulesError as refused:
        return refused
    raise AssertionError(f"Seat {seat} was allowed to play {action!r}.")
