"""A bot that plays two-seat classic UNO with the neural network in its folder. It needs no NumPy."""

import json
import math
from array import array
from itertools import pairwise
from operator import mul
from pathlib import Path

from cardhall.bots import house_bots
from cardhall.bots.observation import WAIT, action_numbers, observe

# The sandbox has `sumprod`, which uses less fuel. Python 3.11 doesn't.
dot = getattr(math, "sumprod", lambda weights, inputs: sum(map(mul, weights, inputs)))


def read_layers(folder):
    """Each layer is a list of units. A unit is its weights and then its bias, stored as 32-bit floats."""
    layers = []
    with (folder / "weights.bin").open("rb") as file:
        for inputs, units in pairwise(json.loads((folder / "sizes.json").read_text())):
            layers.append([array("f", file.read(4 * (inputs + 1))).tolist() for _ in range(units)])
    return layers


*HIDDEN, OUTPUT = read_layers(Path(__file__).parent)
NUMBERS = action_numbers("uno")


def choose(turn):
    if turn.game != "uno" or turn.options["stacking"] != "none" or len(turn.view["counts"]) != 2:
        return house_bots(turn.game)["house:eager"].choose(turn)
    choices = turn.legal if turn.due else [*turn.legal, WAIT]
    if len(choices) == 1:
        return choices[0]
    values = [*map(math.log1p, observe(turn)), 1.0]
    for layer in HIDDEN:
        values = [*(max(0.0, dot(unit, values)) for unit in layer), 1.0]
    best = max(choices, key=lambda action: dot(OUTPUT[NUMBERS[action]], values))
    return None if best == WAIT else best
