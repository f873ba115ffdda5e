"""Recorded matches from an independent implementation, checked position by position."""

import hashlib
import json

import pytest

from cardhall.rules import Result, new_game
from tests.cardhall.rules.matches import VECTORS, position


def digest(game):
    return hashlib.sha256(json.dumps(position(game), sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:8]


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: f"{vector['game']}-{vector['seed'][:6]}")
def test_recorded_match_replays_to_the_card(vector):
    game = new_game(vector["game"], vector["seats"], vector["seed"], **vector["options"])
    assert position(game) == vector["opening"]
    for number, ((seat, action), check) in enumerate(zip(vector["moves"], vector["checks"], strict=True)):
        assert digest(game) == check, f"before move {number}"
        game.apply(seat, action)
    assert game.result == Result(vector["ranks"], vector["scores"], vector["ending"])
