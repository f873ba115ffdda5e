"""The table networks: rounds at tables of every size and under the house rules, played mostly by habit.

No seat looks at another's hand, so the network learns what a position is worth between players who can't.
"""

from collections import deque
from importlib.resources import files
from itertools import count
from random import Random
from time import process_time
from typing import Final

import numpy as np
from numpy.typing import NDArray

from cardhall.bots.network import SCALE, UNITS
from cardhall.bots.simple import keen_actions
from cardhall.bots.uno import master
from cardhall.bots.uno.master.table_network import TableNetwork
from cardhall.bots.uno.playout import by_habit, next_mover
from cardhall.rules import Options
from cardhall.rules.uno.game import Uno

from .learning import Adam, Floats

STEPS: Final = {"uno": 700, "uno-power-grab": 700, "uno-flip": 204}
POSITIONS_A_STEP: Final = 2048
STEPS_KEPT: Final = 96
BATCHES_A_STEP: Final = 20
PIECES_A_BATCH: Final = 8
PIECE: Final = 32  # positions
RATE: Final = 3e-3  # of learning. It falls to a fiftieth
TRACE: Final = 0.7
SEATS: Final = (2, 4, 3, 4, 5, 4, 2, 4, 3, 4, 6, 4, 2, 4, 3, 4, 9)  # for each step in turn
CARELESS_SEATS: Final = 0.15  # these play any card
SLIPS: Final = 0.02  # of the others' moves

# UNO Flip is slow to play, so its network starts as UNO's. Each of its action cards starts as the nearest of UNO's.
LIKE_IN_UNO: Final = {
    "draw-five": "draw-two",
    "draw-one": "draw-two",
    "flip": "reverse",
    "reverse": "reverse",
    "skip": "skip",
    "skip-everyone": "skip",
    "wild": "wild",
    "wild-draw-color": "wild-draw-four",
    "wild-draw-two": "wild-draw-four",
}
_INPUTS_A_KIND: Final = 7

Inputs = NDArray[np.uint8]  # by position, seat and input


def train(rules: type[Uno], steps: int) -> bytes:
    rng, numpy_rng = Random(0), np.random.default_rng(0)
    lister = TableNetwork(rules, (1 << 8 * place for place in count()))
    weights, fresh = numpy_rng.normal(0, 0.02, (lister.inputs, UNITS)).astype(np.float32), rules.slug != "uno-flip"
    fit = Adam(weights if fresh else _from_uno(np.asarray(weights / 10, np.float32)))
    kept: deque[tuple[Inputs, Floats]] = deque(maxlen=STEPS_KEPT)
    for step in range(steps):
        inputs, ends = _play(rules, SEATS[step % len(SEATS)], lister, rng)
        scores = np.concatenate([fit.scores(part.reshape(-1, lister.inputs)) for part in np.array_split(inputs, 16)])
        chances = _softmax(scores.reshape(len(inputs), -1))
        targets = _targets(chances, ends, max(TRACE, 1 - step / 200) if fresh else TRACE)
        shuffled = numpy_rng.permutation(len(inputs))
        kept.append((inputs[shuffled], targets[shuffled]))
        for _ in range(BATCHES_A_STEP):
            pieces = []
            for on, wanted in rng.choices(kept, k=PIECES_A_BATCH):
                start = rng.randrange(len(on) - PIECE)
                pieces.append((on[start : start + PIECE], wanted[start : start + PIECE]))
            _learn(fit, pieces, (RATE if fresh else RATE / 2) * 0.02 ** ((step / steps) ** 1.5))
        if step % (2 * len(SEATS)) == 1:
            error = np.mean((chances - _targets(chances, ends, 1)) ** 2)
            print(f"step {step}: squared error {error:.4f} at four seats, {process_time():.0f} s", flush=True)
    return fit.packed(SCALE)


def _from_uno(weights: Floats) -> Floats:
    """A network's inputs are those of each action card, then those that all the games share, then the game's own."""
    saved = files(master).joinpath("uno-table.weights").read_bytes()
    known, kinds = np.frombuffer(saved, "<i2").reshape(-1, UNITS) / SCALE, sorted(set(LIKE_IN_UNO.values()))
    *by_kind, shared = np.split(known, [_INPUTS_A_KIND * place for place in range(1, len(kinds) + 1)])
    start = np.concatenate([*(by_kind[kinds.index(like)] for like in LIKE_IN_UNO.values()), shared])
    weights[: len(start)] = start
    return weights


def _options(rules: type[Uno], rng: Random) -> Options:
    """The printed rules in most rounds, and otherwise the family rules or any mix."""
    mix = {option.name: rng.choice(option.few_values()) for option in rules.known_options if option.house_rule}
    return {**rng.choices([{}, rules.family_rules, mix], [6, 2, 2])[0], "target_score": 1, "max_moves": 600}


def _play(rules: type[Uno], seats: int, lister: TableNetwork, rng: Random) -> tuple[Inputs, dict[int, int | None]]:
    """The positions of some rounds, and by the last position of each round its winner, if it had one."""
    totals: list[int] = []
    ends: dict[int, int | None] = {}
    while len(totals) < POSITIONS_A_STEP * seats:
        game = rules.start(seats, rng.randbytes(32), _options(rules, rng))[0]
        game.scores = [1] * seats  # so that a round worth no points ends the match too
        careless = [rng.random() < CARELESS_SEATS for _ in range(seats)]
        while game.result is None:
            if game.phase == "play":
                totals += lister.totals(game)
            seat = next_mover(game)
            if careless[seat] or rng.random() < SLIPS:
                events = game.apply(seat, rng.choice(keen_actions(game.legal(seat))))
            else:
                events = game.apply(seat, by_habit(game, seat))
        winners = (event["seat"] for event in events if event["type"] == "round_ended")
        ends[len(totals) // seats - 1] = next(winners, None)
    listed = b"".join([total.to_bytes(lister.inputs, "little") for total in totals])
    return np.frombuffer(listed, np.uint8).reshape(-1, seats, lister.inputs), ends


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances


def _targets(chances: Floats, ends: dict[int, int | None], trace: float) -> Floats:
    """What each position proved to be worth: a blend of the later positions' chances and the result."""
    targets, wins, blended = np.empty_like(chances), np.eye(chances.shape[1]), (1 - trace) * chances
    for place in reversed(range(len(chances))):
        if place in ends:
            winner = ends[place]
            targets[place] = chances[place] if winner is None else wins[winner]
        else:
            targets[place] = trace * targets[place + 1] + blended[place + 1]
    return targets


def _learn(fit: Adam, pieces: list[tuple[Inputs, Floats]], rate: float) -> None:
    """One step down the cross-entropy. The pieces may be from tables of different sizes."""

    def errors(scores: Floats) -> Floats:
        parts = np.split(scores, np.cumsum([wanted.size for _, wanted in pieces])[:-1])
        gaps = [_softmax(part.reshape(PIECE, -1)) - wanted for part, (_, wanted) in zip(parts, pieces, strict=True)]
        return np.asarray(np.concatenate([gap.ravel() for gap in gaps]) / (PIECE * len(pieces)), np.float32)

    fit.step(np.concatenate([on.reshape(-1, on.shape[2]) for on, _ in pieces]), errors, rate)
