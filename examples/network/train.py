"""Train a small neural network for classic UNO in the Gymnasium environment, and write it as a bot's folder.

    python examples/network/train.py mynet
    cardhall arena mynet house:eager --game uno --sandbox

The network learns to copy house:tactician, which is a quick first step before reinforcement learning.
"""

import argparse
import json
import shutil
from itertools import pairwise
from pathlib import Path

import gymnasium
import numpy as np

from cardhall.bots import house_bots
from cardhall.pettingzoo import WAIT

BATCH = 128
LEARNING_RATE = 0.003


def collect(decisions, seed):
    """What the teacher saw, what it could do, and what it did, wherever it had a choice."""
    table = gymnasium.make("cardhall.pettingzoo:Cardhall-v0", game="uno", opponents="house:eager")
    teacher, examples = house_bots("uno")["house:tactician"], []
    seen, _ = table.reset(seed=seed)
    while len(examples) < decisions:
        action = table.unwrapped.actions.index(teacher.choose(table.unwrapped.turn) or WAIT)
        if seen["action_mask"].sum() > 1:
            examples.append((np.log1p(seen["observation"]), seen["action_mask"].astype(bool), action))
        seen, _, terminated, truncated, _ = table.step(action)
        if terminated or truncated:
            seen, _ = table.reset()
    return [np.array(column) for column in zip(*examples, strict=True)]


def gradients(layers, features, masks, actions):
    """Those of the cross-entropy among the legal actions, and how many of its choices were the teacher's."""
    inputs, values = [], features
    for layer in layers:
        inputs.append(np.hstack([np.maximum(values, 0), np.ones((len(values), 1), np.float32)]))
        values = inputs[-1] @ layer.T
    scores = np.where(masks, values, -np.inf)
    error = np.exp(scores - scores.max(axis=1, keepdims=True))
    error /= error.sum(axis=1, keepdims=True)
    error[range(len(actions)), actions] -= 1
    found = []
    for layer, given in zip(layers[::-1], inputs[::-1], strict=True):
        found.insert(0, error.T @ given)
        error = (error @ layer * (given > 0))[:, :-1]
    return found, np.sum(scores.argmax(axis=1) == actions)


def train(hidden, decisions, epochs, seed):
    """Each layer is a matrix with a row for each unit: its weights, and then its bias."""
    rng, (features, masks, actions) = np.random.default_rng(seed), collect(decisions, seed)
    sizes = [features.shape[1], *hidden, masks.shape[1]]
    layers = [rng.normal(0, inputs**-0.5, (units, inputs + 1)).astype(np.float32) for inputs, units in pairwise(sizes)]
    spreads = [np.ones_like(layer) for layer in layers]
    for epoch in range(epochs):
        agreed = 0
        for batch in np.array_split(rng.permutation(decisions), max(1, decisions // BATCH)):
            found, right = gradients(layers, features[batch], masks[batch], actions[batch])
            agreed += right
            for layer, spread, gradient in zip(layers, spreads, found, strict=True):  # RMSProp
                spread += 0.01 * (gradient**2 + 1e-8 - spread)
                layer -= LEARNING_RATE * (1 - epoch / epochs) * gradient / np.sqrt(spread)
        print(f"Epoch {epoch + 1}: it chose as the teacher did {agreed / decisions:.1%} of the time", flush=True)
    return sizes, layers


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a network for classic UNO, and write it as a bot.")
    parser.add_argument("folder", type=Path, help="the bot's folder, which is made if need be")
    parser.add_argument("--hidden", type=int, nargs="+", default=[128, 64], help="units in each hidden layer")
    parser.add_argument("--decisions", type=int, default=40_000)
    parser.add_argument("--epochs", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    sizes, layers = train(asked.hidden, asked.decisions, asked.epochs, asked.seed)
    asked.folder.mkdir(parents=True, exist_ok=True)
    (asked.folder / "sizes.json").write_text(json.dumps(sizes))
    (asked.folder / "weights.bin").write_bytes(b"".join(layer.astype("<f4").tobytes() for layer in layers))
    if not (asked.folder / "bot.py").exists():
        shutil.copyfile(Path(__file__).with_name("bot.py"), asked.folder / "bot.py")
    print(f"Wrote {asked.folder}. Try it with: cardhall arena {asked.folder} house:eager --game uno --sandbox")
