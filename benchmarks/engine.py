"""The rules engine beside RLCard's UNO and OpenSpiel's Crazy Eights, in one run: `python -m benchmarks.engine`.

Both sides play two-seat rounds at random, deals included. The sides take turns in short spells of CPU time, and each
keeps its best spell, so that other work on the machine weighs on neither.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import NamedTuple

from cardhall.pettingzoo import env
from cardhall.rules import GAMES, Game, new_game

try:
    import pyspiel
    import rlcard
    from rlcard.agents import RandomAgent
    from rlcard.games.uno.game import UnoGame
except ImportError:
    sys.exit("This benchmark compares with RLCard and OpenSpiel. Install them with: pip install rlcard open_spiel")

# A batch does some work, and says how many steps or copies that was.
Batch = Callable[[], int]

COPIES = 50
MID_PLAY = 12  # moves


def one_round(slug: str, rng: random.Random) -> Game:
    return new_game(slug, seed=rng.randbytes(32), **({} if slug == "flip" else {"target_score": 1}))


def playouts(slug: str, rng: random.Random, viewing: bool = False) -> Batch:
    def batch() -> int:
        game, steps = one_round(slug, rng), 0
        while game.result is None:
            seat = game.to_act[0]
            if viewing:
                game.view(seat)
            game.apply(seat, rng.choice(game.legal(seat)))
            steps += 1
        return steps

    return batch


def pettingzoo_loop(slug: str, rng: random.Random) -> Batch:
    """The loop of PettingZoo's own examples, with an observation and a mask at each step."""
    table = env(slug, **({} if slug == "flip" else {"target_score": 1}))
    table.reset(seed=0)

    def batch() -> int:
        table.reset()
        for _ in table.agent_iter():
            seen, _, terminated, truncated, _ = table.last()
            if terminated or truncated:
                table.step(None)
            else:
                choices = seen["action_mask"].nonzero()[0]
                table.step(choices[int(rng.random() * len(choices))])
        return int(table.game.moves)

    return batch


def copies(copy: Callable[[], object]) -> Batch:
    return lambda: len([copy() for _ in range(COPIES)])


def our_copies(slug: str, rng: random.Random) -> Batch:
    game = one_round(slug, rng)
    for _ in range(MID_PLAY):
        seat = game.to_act[0]
        game.apply(seat, rng.choice(game.legal(seat)))
    return copies(game.copy)


def rlcard_loop(rng: random.Random) -> Batch:
    game = UnoGame()
    game.np_random.seed(0)

    def batch() -> int:
        state, steps = game.init_game()[0], 0
        while not game.is_over():
            state, _ = game.step(rng.choice(state["legal_actions"]))
            steps += 1
        return steps

    return batch


def rlcard_env_run(rng: random.Random) -> Batch:
    env = rlcard.make("uno", config={"seed": rng.getrandbits(31)})
    env.set_agents([RandomAgent(env.num_actions)] * env.num_players)

    def batch() -> int:
        before = env.timestep
        env.run(is_training=True)  # the quicker of its two modes
        return int(env.timestep - before)

    return batch


def rlcard_copies(rng: random.Random) -> Batch:
    game = UnoGame()
    game.np_random.seed(0)
    state, _ = game.init_game()
    for _ in range(MID_PLAY):
        state, _ = game.step(rng.choice(state["legal_actions"]))
    return copies(partial(deepcopy, game))


def open_spiel_loop(rng: random.Random) -> Batch:
    """Dealing and drawing are steps of chance there. They take time but are not counted, as with ours."""
    game = pyspiel.load_game("crazy_eights", {"players": 2, "use_special_cards": True})

    def batch() -> int:
        state, steps = game.new_initial_state(), 0
        while not state.is_terminal():
            steps += not state.is_chance_node()
            state.apply_action(rng.choice(state.legal_actions()))
        return steps

    return batch


def open_spiel_alone(rng: random.Random) -> Batch:
    """The whole playout is in C++, with its own random bots."""
    game = pyspiel.load_game("crazy_eights", {"players": 2, "use_special_cards": True})
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(2)]
    # Reading a history would cost more than playing it, so each playout counts as the mean of a sample.
    sample = [game.new_initial_state() for _ in range(500)]
    for state in sample:
        pyspiel.evaluate_bots(state, bots, rng.getrandbits(31))
    steps = round(sum(step.player >= 0 for state in sample for step in state.full_history()) / len(sample))

    def batch() -> int:
        pyspiel.evaluate_bots(game.new_initial_state(), bots, rng.getrandbits(31))
        return steps

    return batch


class Comparison(NamedTuple):
    title: str
    target: int | None
    theirs: Callable[[random.Random], Batch]
    ours: Callable[[str, random.Random], Batch]


COMPARISONS = (
    Comparison("Random playouts, against RLCard's bare game loop", 2, rlcard_loop, playouts),
    Comparison("With a view at each step, against env.run", 3, rlcard_env_run, partial(playouts, viewing=True)),
    Comparison("The PettingZoo environment, against env.run", 1, rlcard_env_run, pettingzoo_loop),
    Comparison("Copies in mid-play, against deepcopy", 100, rlcard_copies, our_copies),
    Comparison("Random playouts, against OpenSpiel in the same Python loop", None, open_spiel_loop, playouts),
    Comparison("Random playouts, against OpenSpiel's own loop in C++", None, open_spiel_alone, playouts),
)


def rate(batch: Batch, seconds: float) -> float:
    done, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        done += batch()
    return done / spent


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the rules engine beside its peers.")
    parser.add_argument("--spells", type=int, default=25, help="spells for each side (default 25)")
    parser.add_argument("--seconds", type=float, default=0.05, help="CPU seconds a spell (default 0.05)")
    asked = parser.parse_args()
    for title, target, theirs, ours in COMPARISONS:
        batches = {"peer": theirs(random.Random(0))} | {slug: ours(slug, random.Random(0)) for slug in GAMES}
        spells = [{name: rate(batch, asked.seconds) for name, batch in batches.items()} for _ in range(asked.spells)]
        best = {name: max(spell[name] for spell in spells) for name in batches}
        print(title + (f" (target {target}x)" if target else "") + f"\n  {'peer':16}{best['peer']:>10,.0f} a second")
        for slug in GAMES:
            ratio = best[slug] / best["peer"]
            verdict = "" if target is None else "met" if ratio >= target else "MISSED"
            print(f"  {slug:16}{best[slug]:>10,.0f} a second {ratio:8.2f}x  {verdict}")


if __name__ == "__main__":
    main()
