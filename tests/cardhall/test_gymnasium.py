"""The one-seat environment, card memory, round rewards, and a turn as an observation."""

import random
import subprocess
import sys
from pathlib import Path

import pytest

from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
from cardhall.rules import GAMES, BadSetup

pettingzoo_test = pytest.importorskip("pettingzoo.test")

import gymnasium  # noqa: E402
import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from cardhall.pettingzoo import OneSeatEnv, env, observation  # noqa: E402

ID = "cardhall.pettingzoo:Cardhall-v0"


def last_legal(seen):
    return seen["action_mask"].nonzero()[0][-1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("slug", GAMES)
@pytest.mark.parametrize("memory", [False, True])
def test_passes_gymnasiums_own_checker(slug, memory):
    check_env(gymnasium.make(ID, game=slug, memory=memory).unwrapped)


@pytest.mark.parametrize("mode", ["sync", pytest.param("async", marks=pytest.mark.slow)])
def test_works_in_a_vector_environment(mode):
    terms = {"game": "uno", "opponents": ["house:eager", "house:tactician"], "target_score": 1, "jump_in": True}
    tables = gymnasium.make_vec("Cardhall-v0", 2, vectorization_mode=mode, **terms)
    seen, _ = tables.reset(seed=0)
    ends = []
    for _ in range(200):
        seen, rewards, terminated, _, _ = tables.step(
            [row.argmax() if not row[:-1].any() else row[:-1].nonzero()[0][-1] for row in seen["action_mask"]]
        )
        ends += rewards[terminated].tolist()
    tables.close()
    assert len(ends) > 4
    assert set(ends) <= {1, -0.5}


def test_a_masked_action_becomes_the_default_move():
    table = OneSeatEnv("uno")
    table.reset(seed=1)
    held = table.turn.view["hand"]
    *_, info = table.step(table.actions.index("pass"))
    assert info["illegal_action"]
    assert (table.turn.view["phase"], table.turn.view["hand"][:-1]) == ("drawn", held)


def test_an_unknown_opponent_is_refused_by_name():
    with pytest.raises(BadSetup, match="house:nobody"):
        OneSeatEnv("uno", "house:nobody")


def test_with_round_rewards_one_seat_is_paid_for_each_round():
    table, rewards, over = OneSeatEnv("uno", round_rewards=True, target_score=200), [], False
    seen, _ = table.reset(seed=0)
    while not over:
        seen, reward, over, _, _ = table.step(last_legal(seen))
        rewards += [reward] if reward else []
    ended = [event for entry in table.turn.log for event in entry["events"] if event["type"] == "round_ended"]
    assert len(ended) > 1
    assert rewards == [1 if event["seat"] == table.seat else -1 for event in ended]


def test_with_round_rewards_each_agent_collects_its_rounds():
    table, collected, rounds = env("uno", round_rewards=True, target_score=200), [0, 0], []
    table.reset(seed=0)
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, info = table.last()
        collected[int(agent[-1])] += reward
        rounds += [e["seat"] for e in info["events"] if e["type"] == "round_ended" and agent == "player_0"]
        table.step(None if terminated or truncated else last_legal(seen))
    assert len(rounds) > 1
    assert collected == [rounds.count(seat) - rounds.count(1 - seat) for seat in (0, 1)]


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
def test_memory_and_round_rewards_pass_pettingzoos_own_test():
    pettingzoo_test.api_test(env("uno-flip", 3, memory=True, round_rewards=True, hand_size=3, max_moves=60), 100)


@pytest.mark.parametrize("slug", GAMES)
@pytest.mark.parametrize("memory", [False, True])
def test_a_turn_gives_the_observation_that_the_environment_does(slug, memory):
    table, rng = env(slug, min(3, GAMES[slug].max_seats), memory=memory), random.Random(0)
    table.reset(seed=0)
    logs = {agent: [] for agent in table.agents}
    for agent in table.agent_iter(40):
        seen, *_, info = table.last()
        logs[agent].append(info)
        referee = Referee(table.game, 1, [0] * table.game.seats, [])
        from_turn = observation(turn_at(referee, int(agent[-1]), bytes(32), logs[agent].copy), memory)
        assert all(np.array_equal(from_turn[name], seen[name]) for name in seen)
        table.step(max(rng.choices(seen["action_mask"].nonzero()[0], k=3)))


def test_memory_follows_the_released_vector_and_counts_the_discards():
    plain, remembering = tables = env("uno"), env("uno", memory=True)
    faces, discards = sorted(GAMES["uno"].faces), []
    for table in tables:
        table.reset(seed=0)
        for _ in range(12):
            table.step(last_legal(table.last()[0]))
        discards = table.game.side.show(table.game.discard)
    short, long = plain.last()[0]["observation"], remembering.last()[0]["observation"]
    assert long[: len(short)].tolist() == short.tolist()
    assert long[len(short) :][: len(faces)].tolist() == [discards.count(face) for face in faces]


def test_a_match_is_dealt_from_the_start_and_a_loop_that_never_steps_is_refused():
    table = env("uno")
    table.step(last_legal(table.last()[0]))
    with pytest.raises(AssertionError, match="need to call step"):
        list(table.agent_iter(2))


@pytest.mark.slow
def test_the_training_example_writes_a_bot_that_has_learned_to_play_cards(tmp_path):
    bot = tmp_path / "trained.py"
    subprocess.run([sys.executable, Path(__file__).parents[2] / "examples/train.py", bot, "--batches", "8"], check=True)
    assert "numpy" not in bot.read_text()
    names = {}
    exec(bot.read_text(), names)
    table, wins = OneSeatEnv("uno", "house:random", target_score=1), 0
    for seed in range(30):
        table.reset(seed=seed)
        over = False
        while not over:
            _, reward, terminated, truncated, info = table.step(table.actions.index(names["choose"](table.turn)))
            assert not info["illegal_action"]
            over = terminated or truncated
        wins += reward > 0
    assert wins >= 24
