"""Whole matches to test against: recorded ones, and seeded ones made up for every registered game."""

import json
from functools import cache
from pathlib import Path

from cardhall.conformance.base import made_up, position, recorded
from cardhall.rules import GAMES

__all__ = ["VECTORS", "matches", "moves", "position"]

DATA = Path(__file__).parents[2] / "data"
VECTORS = [
    json.loads(line)
    for name in ("vectors.jsonl", "house-rule-vectors.jsonl")
    for line in (DATA / name).read_text().splitlines()
]
MADE_UP = 16


@cache
def matches(slug):
    rules = GAMES[slug]
    vectors = [vector for vector in VECTORS if vector["game"] == slug]
    return [made_up(rules, number) for number in range(MADE_UP)] + [recorded(rules, vector) for vector in vectors]


def moves(slug):
    return [move for match in matches(slug) for move in match.moves]
