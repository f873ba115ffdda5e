"""The script that makes the master's weights."""

from dataclasses import replace
from itertools import count

import pytest

from cardhall.bots.network import UNITS, Network, output, read_rows
from training import learning
from training.__main__ import COURSES


class Coin(Network):
    def __init__(self, rows):
        super().__init__(None, rows)
        self.faces = self.table(2)


def toss(player, lister, keen, rng):
    """The first face wins three times in four, and the second once."""
    face = rng.randrange(2)
    return [learning.Episode([lister.faces[face]], [1], 1 if rng.random() < 0.75 - face / 2 else -1)]


def test_a_network_learns_what_positions_are_worth(monkeypatch):
    monkeypatch.setattr(learning, "POSITIONS_A_STEP", 1024)
    weights = learning.train(replace(COURSES["uno"], network=Coin, play=toss), steps=12)
    assert [output(row) for row in read_rows(weights)] == pytest.approx([0.5, -0.5], abs=0.08)


@pytest.mark.parametrize("slug", COURSES)
def test_training_repeats_and_makes_weights_of_the_shipped_size(slug, monkeypatch):
    monkeypatch.setattr(learning, "POSITIONS_A_STEP", learning.BATCH)
    monkeypatch.setattr(learning, "BATCHES_A_STEP", 2)
    course = COURSES[slug]
    weights = learning.train(course, steps=1)
    assert weights == learning.train(course, steps=1)
    assert len(weights) == course.weights.stat().st_size == 2 * UNITS * course.network(count()).inputs
