"""The script that makes the table networks."""

import numpy as np
import pytest

from cardhall.bots.network import UNITS
from cardhall.bots.uno.master.table_network import TableNetwork
from cardhall.rules import GAMES
from training import tables


@pytest.mark.parametrize("slug", tables.STEPS)
def test_training_repeats_and_makes_weights_of_the_shipped_size(slug, monkeypatch):
    monkeypatch.setattr(tables, "POSITIONS_A_STEP", 64)
    monkeypatch.setattr(tables, "BATCHES_A_STEP", 1)
    weights = tables.train(GAMES[slug], steps=2)
    assert weights == tables.train(GAMES[slug], steps=2)
    assert len(weights) == 2 * UNITS * TableNetwork.trained(slug).inputs


def test_a_position_is_worth_a_blend_of_what_followed_it_in_its_own_round():
    chances = np.array([[0.5, 0.5], [0.8, 0.2], [0.3, 0.7]], np.float32)
    targets = tables._targets(chances, {1: 0, 2: 1}, trace=0.5)
    assert targets == pytest.approx(np.array([[0.9, 0.1], [1, 0], [0, 1]]))
