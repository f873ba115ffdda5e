"""What every part of the suite stands on: whole matches, with the position before and after each move."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Any, ClassVar, NamedTuple

from cardhall.rules import Event, Game, Options, RulesError


class Move(NamedTuple):
    before: Game
    seat: int
    action: str
    events: list[Event]
    after: Game


class Match(NamedTuple):
    dealt: Game
    seed: bytes
    deal_events: list[Event]
    moves: list[Move]


def position(game: Game) -> list[Any]:
    """All that the game tells anyone now."""
    seats = range(game.seats)
    return [game.to_act, [game.legal(seat) for seat in seats], [game.view(seat) for seat in [*seats, None]]]


def record(
    rules: type[Game], seats: int, seed: bytes, options: Options, next_move: Callable[[Game, int], tuple[int, str]]
) -> Match:
    game, deal_events = rules.start(seats, seed, options)
    dealt = before = game.copy()
    moves: list[Move] = []
    while game.result is None:
        seat, action = next_move(game, len(moves))
        moves.append(Move(before, seat, action, game.apply(seat, action), game.copy()))
        before = moves[-1].after
    return Match(dealt, seed, deal_events, moves)


@cache
def made_up(rules: type[Game], number: int) -> Match:
    """A match with random options and moves. One number always gives the same match."""
    rng = Random(number)
    options: Options = {"max_moves": 150}
    for option in rules.known_options:
        if values := option.few_values():
            options[option.name] = rng.choice(values)

    def next_move(game: Game, _: int) -> tuple[int, str]:
        seat = rng.choice([seat for seat in range(game.seats) if game.legal(seat)])
        # Leaning to the end of the list plays cards more often than it draws them, so that rounds end.
        return seat, max(rng.choices(game.legal(seat), k=1 + number % 4))

    seats = min(rules.max_seats, rules.min_seats + (number % 8) ** 2 // 6)
    return record(rules, seats, rng.randbytes(32), options, next_move)


def recorded(rules: type[Game], vector: Mapping[str, Any]) -> Match:
    """The match of a test vector, which has `seats`, `seed` in hex, `options`, and `moves` as [seat, action]."""
    seed = bytes.fromhex(vector["seed"])
    return record(rules, vector["seats"], seed, vector["options"], lambda _, number: vector["moves"][number])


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
