from math import tanh
from pathlib import Path
from random import Random
from struct import pack

import pytest

import cardhall.bots
from cardhall.bots.flip.master.network import FlipNetwork
from cardhall.bots.network import SCALE, UNITS, output, read_rows
from cardhall.bots.uno.master.hidden_network import HiddenNetwork
from cardhall.bots.uno.master.open_network import OpenNetwork


def test_packed_rows_give_what_plain_arithmetic_does():
    rng = Random(0)
    weights = [[rng.randint(-200, 200) for _ in range(UNITS)] for _ in range(50)]
    rows = list(read_rows(b"".join(pack(f"<{UNITS}h", *row) for row in weights)))
    for _ in range(200):
        on = rng.choices(range(50), k=rng.randint(1, 40))
        units = [max(0, sum(weights[place][unit] for place in on)) for unit in range(UNITS)]
        assert output(sum(rows[place] for place in on)) == tanh((sum(units[::2]) - sum(units[1::2])) / SCALE)


@pytest.mark.parametrize("slug", ["uno", "uno-flip", "uno-power-grab", "flip"])
def test_each_weights_file_fits_its_network_and_is_small(slug):
    network = {"uno-flip": OpenNetwork, "flip": FlipNetwork}.get(slug, HiddenNetwork).trained(slug)
    (weights,) = Path(cardhall.bots.__file__).parent.rglob(f"{slug}.weights")
    assert weights.stat().st_size == 2 * UNITS * network.inputs < 100_000
