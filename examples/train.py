"""Train a small policy for classic UNO against house:eager, and write it as a bot file that needs no NumPy.

    python examples/train.py trained.py
    cardhall arena trained.py house:eager --game uno

The policy is linear: an action's score is the sum of those of its parts, such as its colour and its kind. It learns
by policy gradient, with a linear estimate of who is ahead as its baseline.
"""

import argparse
import inspect
import json
from pathlib import Path

import numpy as np

from cardhall.pettingzoo import OneSeatEnv

ROUNDS_A_BATCH = 32
LEARNING_RATE = 0.01
CARD_SHED = 0.1  # a reward for gaining a card on the other seat: a new policy never wins, so winning can't teach it
CREDIT_DECAY = 0.7  # how much of a later gain or loss is put down to this move

BOT = """\
# A policy for classic UNO, written by Cardhall's examples/train.py. In the other games it plays as house:eager does.
from math import log1p

from cardhall.bots import house_bots
from cardhall.bots.observation import observe

WEIGHTS = {weights}


{parts}

def choose(turn):
    if turn.game != "uno" or turn.options["stacking"] != "none" or len(turn.view["counts"]) != 2:
        return house_bots(turn.game)["house:eager"].choose(turn)
    features = [1.0, *map(log1p, observe(turn))]
    scores = {{part: sum(w * x for w, x in zip(weights, features)) for part, weights in WEIGHTS.items()}}
    return max(turn.legal, key=lambda action: sum(scores[part] for part in parts(action)))
"""


def parts(action):
    """`play wild red uno` is made of `play`, `wild`, `color red` and `uno`."""
    verb, *words = action.split()
    if verb != "play":
        return [action]
    color, kind = (words[1], words[0]) if words[0].startswith("wild") else words[0].split("-", 1)
    return ["play", "number" if kind.isdigit() else kind, f"color {color}", *["uno"] * (words[-1] == "uno")]


def lead(table):
    counts = table.turn.view["counts"]
    return counts[1 - table.seat] - counts[table.seat]


def play_round(table, weights, made_of, rng):
    """The features of each decision, how its parts differed from the policy's average, its lead, and the reward."""
    seen, _ = table.reset()
    features, surprises, leads, over = [], [], [], False
    while not over:
        choices = seen["action_mask"].nonzero()[0]
        choice = 0
        if len(choices) > 1:
            features.append(np.concatenate([[1.0], np.log1p(seen["observation"])]))
            leads.append(lead(table))
            scores = made_of[choices] @ (weights @ features[-1])
            odds = np.exp(scores - scores.max())
            chances = odds / odds.sum()
            choice = min(np.searchsorted(chances.cumsum(), rng.random()), len(choices) - 1)
            surprises.append(made_of[choices[choice]] - chances @ made_of[choices])
        seen, reward, terminated, truncated, _ = table.step(choices[choice])
        over = terminated or truncated
    return np.array(features), np.array(surprises), np.array([*leads, lead(table)]), reward


def advantages(values, shed, reward):
    """How much better each move turned out than the baseline expected."""
    gains = np.diff(values, append=reward) + shed
    for move in range(len(gains) - 2, -1, -1):
        gains[move] += CREDIT_DECAY * gains[move + 1]
    return gains


def train(batches, seed):
    table, rng = OneSeatEnv("uno", "house:eager", target_score=1, max_moves=400), np.random.default_rng(seed)
    table.reset(seed=seed)
    names = sorted({part for action in table.actions for part in parts(action)})
    made_of = np.array([[name in parts(action) for name in names] for action in table.actions], float)
    size = 1 + table.observation_space["observation"].shape[0]
    weights, mean, spread = (np.zeros((len(names), size)) for _ in range(3))
    products, targets, rewards = np.zeros((size, size)), np.zeros(size), []

    for batch in range(1, batches + 1):
        fading = 1 - batch / (batches + 1)
        baseline = np.linalg.solve(products + 10 * np.eye(size), targets)
        products, targets, gradient = 0.99 * products, 0.99 * targets, np.zeros_like(weights)
        for _ in range(ROUNDS_A_BATCH):
            features, surprises, leads, reward = play_round(table, weights, made_of, rng)
            rewards.append(reward)
            if len(features):
                shed = CARD_SHED * fading**4 * np.diff(leads)
                gradient += (surprises.T * advantages(features @ baseline, shed, reward)) @ features
                products += features.T @ features
                targets += reward * features.sum(axis=0)
        # Adam, with a rate that falls to nothing.
        mean, spread = 0.9 * mean + 0.1 * gradient, 0.99 * spread + 0.01 * gradient**2
        step = mean / (1 - 0.9**batch) / (np.sqrt(spread / (1 - 0.99**batch)) + 1e-8)
        weights += LEARNING_RATE * fading * step
        if batch % 50 == 0:
            print(
                f"{len(rewards):6} rounds: it won {np.mean(np.array(rewards[-1600:]) > 0):.1%} of the latest",
                flush=True,
            )
    return dict(zip(names, weights.round(3).tolist(), strict=True))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Train a policy for classic UNO, and write it as a bot.")
    parser.add_argument("file", type=Path, help="the bot file to write")
    parser.add_argument("--batches", type=int, default=300, help=f"of {ROUNDS_A_BATCH} rounds each (default 300)")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    trained = json.dumps(train(asked.batches, asked.seed))
    asked.file.write_text(BOT.format(weights=trained, parts=inspect.getsource(parts)))
    print(f"Wrote {asked.file}. Try it with: cardhall arena {asked.file} house:eager --game uno")
