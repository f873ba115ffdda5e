"""Temporal-difference learning: play a few rounds with the network, fit it to how they went, and repeat."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from random import Random
from time import process_time
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.network import UNITS, Network, read_rows

Floats = NDArray[np.float32]

POSITIONS_A_STEP: Final = 8192
STEPS_KEPT: Final = 32
BATCH: Final = 512
BATCHES_A_STEP: Final = 40
KEEN_STEPS: Final = 30  # in which no seat draws by choice, as an untrained network would do so for ever

_OUTPUT_WEIGHTS: Final = np.resize(np.array([1, -1], np.float32), UNITS)


@dataclass
class Episode:
    """Positions in the order played. `signs` says whose side each is seen from, and `payoff` is for the side of 1."""

    inputs: list[int]  # a byte for each input
    signs: list[int]
    payoff: float | None = None  # None if it was cut short


@dataclass(frozen=True)
class Course:
    """How one game's network is trained."""

    network: Callable[[Iterator[int]], Network]
    # Given the network to play by, one whose totals list the inputs that are on, and whether to play keenly.
    play: Callable[[Any, Any, bool, Random], Sequence[Episode]]
    weights: Path
    steps: int
    trace: float  # the lambda of TD(lambda)
    rate: float = 2e-3  # of learning. It falls to a twentieth


def train(course: Course, steps: int) -> bytes:
    rng, numpy_rng = Random(0), np.random.default_rng(0)
    lister = course.network(1 << 8 * place for place in count())
    fit = Adam(numpy_rng.normal(0, 0.006, (lister.inputs, UNITS)).astype(np.float32))
    kept: deque[tuple[NDArray[np.uint8], Floats]] = deque(maxlen=STEPS_KEPT)
    played = 0
    for step in range(steps):
        player = course.network(read_rows(fit.packed(lister.scale)))
        episodes: list[Episode] = []
        positions = 0
        while positions < POSITIONS_A_STEP:
            new = course.play(player, lister, step < KEEN_STEPS, rng)
            episodes += new
            positions += sum(len(episode.signs) for episode in new)
            played += 1
        listed = b"".join(on.to_bytes(lister.inputs, "little") for episode in episodes for on in episode.inputs)
        inputs = np.frombuffer(listed, np.uint8).reshape(positions, -1)
        values = np.tanh(np.concatenate([fit.scores(part) for part in np.array_split(inputs, positions // BATCH)]))
        targets = _targets(episodes, values.tolist(), course.trace if step >= KEEN_STEPS // 2 else 0.95)
        kept.append((inputs, targets))
        rate = course.rate * 0.05 ** ((step / steps) ** 2)
        for _ in range(BATCHES_A_STEP):
            picks = [numpy_rng.integers(len(wanted), size=BATCH // len(kept)) for _, wanted in kept]
            batch = [(on[pick], wanted[pick]) for (on, wanted), pick in zip(kept, picks, strict=True)]
            errors = partial(_errors, np.concatenate([wanted for _, wanted in batch]))
            fit.step(np.concatenate([on for on, _ in batch]), errors, rate)
        if step % 20 == 0 or step == steps - 1:
            error = np.mean((values - targets) ** 2)
            print(f"step {step}: {played:,} played, squared error {error:.4f}, {process_time():.0f} s", flush=True)
    return fit.packed(lister.scale)


def _errors(targets: Floats, scores: Floats) -> Floats:
    return np.asarray((np.tanh(scores) - targets) / len(targets), np.float32)


def _targets(episodes: Sequence[Episode], values: list[float], trace: float) -> Floats:
    """What each position proved to be worth: a blend of the later positions' values and the payoff."""
    targets = []
    for episode in reversed(episodes):
        ahead = episode.payoff
        for sign in reversed(episode.signs):
            value = sign * values.pop()
            ahead = value if ahead is None else ahead
            targets.append(sign * ahead)
            ahead = trace * ahead + (1 - trace) * value
    return np.array(targets[::-1], np.float32)


class Adam:
    def __init__(self, weights: Floats) -> None:
        self.weights, self._steps = weights, 0
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)

    def scores(self, inputs: NDArray[np.uint8]) -> Floats:
        scores: Floats = np.maximum(inputs.astype(np.float32) @ self.weights, 0) @ _OUTPUT_WEIGHTS
        return scores

    def step(self, inputs: NDArray[np.uint8], errors_of: Callable[[Floats], Floats], rate: float) -> None:
        """One step down the cross-entropy, whose slope for each score is given by `errors_of`."""
        on = inputs.astype(np.float32)
        hidden = np.maximum(on @ self.weights, 0)
        errors = errors_of(hidden @ _OUTPUT_WEIGHTS)
        # The tiny term keeps the means of unused inputs from decaying into subnormal numbers, which are slow.
        slope = on.T @ ((hidden > 0) * errors[:, None] * _OUTPUT_WEIGHTS) + 1e-12
        self._steps += 1
        self._mean += 0.1 * (slope - self._mean)
        self._square += 0.002 * (slope * slope - self._square)
        spread = np.sqrt(self._square / (1 - 0.998**self._steps)) + 1e-3
        self.weights -= rate * (self._mean / spread + 0.1 * self.weights)

    def packed(self, scale: int) -> bytes:
        return np.rint(self.weights * scale).astype("<i2").tobytes()
