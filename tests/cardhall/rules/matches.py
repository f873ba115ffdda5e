"""Whole matches to test against: recorded ones, and seeded ones made up for every registered game."""

import json
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

from cardhall.rules import GAMES, Game

VECTORS = [json.loads(line) for line in (Path(__file__).parents[2] / "data/vectors.jsonl").read_text().splitlines()]
MADE_UP = 8


class Move(NamedTuple):
    before: Game
    seat: int
    action: str
    events: list
    after: Game


class Match(NamedTuple):
    dealt: Game
    seed: bytes
    deal_events: list
    moves: list[Move]


def position(game):
    seats = range(game.seats)
    return [game.to_act, [game.legal(seat) for seat in seats], [game.view(seat) for seat in [*seats, None]]]


def _record(rules, seats, seed, options, next_move):
    game, deal_events = rules.start(seats, seed, options)
    dealt = before = game.copy()
    moves = []
    while game.result is None:
        seat, action = next_move(game, len(moves))
        moves.append(Move(before, seat, action, game.apply(seat, action), game.copy()))
        before = moves[-1].after
    return Match(dealt, seed, deal_events, moves)


def _made_up(rules, number):
    rng = Random(number)
    options = {"max_moves": 150}
    for option in rules.known_options:
        if values := option.choices or ((True, False) if isinstance(option.default, bool) else ()):
            options[option.name] = rng.choice(values)

    def next_move(game, _):
        seat = rng.choice([seat for seat in range(game.seats) if game.legal(seat)])
        legal = game.legal(seat)
        # Leaning to the end of the list plays cards more often than it draws them, so that rounds end.
        return seat, max(rng.choices(legal, k=1 + number % 4))

    seats = min(rules.max_seats, rules.min_seats + number**2 // 6)
    return _record(rules, seats, rng.randbytes(32), options, next_move)


def _recorded(vector):
    setup = (GAMES[vector["game"]], vector["seats"], bytes.fromhex(vector["seed"]), vector["options"])
    return _record(*setup, lambda _, number: vector["moves"][number])


@cache
def matches(slug):
    made_up = [_made_up(GAMES[slug], number) for number in range(MADE_UP)]
    return made_up + [_recorded(vector) for vector in VECTORS if vector["game"] == slug]


def moves(slug):
    return [move for match in matches(slug) for move in match.moves]
