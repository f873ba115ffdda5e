import hashlib
import json
import random

import pytest

from cardhall.rules import GAMES, BadSetup, IllegalAction

pettingzoo_test = pytest.importorskip("pettingzoo.test")

from cardhall.pettingzoo import WAIT, env  # noqa: E402

SETUPS = [(slug, seats, {}) for slug, game in GAMES.items() for seats in {2, min(4, game.max_seats)}]
SETUPS += [(slug, 3, game.family_rules) for slug, game in GAMES.items() if game.family_rules]
SETUPS.append(("flip", 2, {"pace": "live"}))


def offered(table):
    mask = table.observe(table.agent_selection)["action_mask"]
    return [table.actions[number] for number in mask.nonzero()[0]]


def play_until(table, wanted, choose):
    while not wanted():
        table.step(table.actions.index(choose(offered(table))))


@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # as it must be once a match is over
@pytest.mark.parametrize(("slug", "seats", "options"), SETUPS)
def test_passes_pettingzoos_own_tests(slug, seats, options):
    pettingzoo_test.api_test(env(slug, seats, max_moves=120, **options), num_cycles=100)
    pettingzoo_test.seed_test(lambda: env(slug, seats, **options), num_cycles=30)


@pytest.mark.parametrize("slug", GAMES)
def test_the_mask_is_the_legal_actions(slug):
    table, rng = env(slug), random.Random(0)
    table.reset(seed=1)
    for _ in range(60):
        seat = table.possible_agents.index(table.agent_selection)
        assert [action for action in offered(table) if action != WAIT] == table.game.legal(seat)
        table.step(table.actions.index(rng.choice(offered(table))))


def test_the_winner_gets_one_and_the_losers_share_the_loss():
    table = env("uno-power-grab", seats=3, target_score=1)
    table.reset(seed=3)
    play_until(table, lambda: table.game.result, max)
    assert list(table.rewards.values()) == [1 if rank == 1 else -0.5 for rank in table.game.result.ranks]
    assert all(table.terminations.values())
    assert not any(table.truncations.values())


def test_the_move_limit_truncates():
    table = env("flip", max_moves=3)
    table.reset(seed=0)
    play_until(table, lambda: table.game.result, max)
    assert all(table.truncations.values())
    assert not any(table.terminations.values())


def test_seats_out_of_turn_are_offered_a_catch_and_may_wait():
    table = env("uno-flip", seats=3)
    table.reset(seed=0)
    play_until(table, lambda: table.game.exposed is not None, lambda actions: max(actions).removesuffix(" uno"))
    asked = []
    while WAIT in offered(table):
        asked.append(offered(table))
        table.step(table.actions.index(WAIT))
    assert asked == [["catch", WAIT], ["uno", WAIT]]
    assert "catch" in offered(table)


def test_an_agent_is_told_its_own_cards_only():
    table = env("uno-flip")
    table.reset(seed=0)
    dealt = [event for event in table.infos["player_1"]["events"] if event["type"] == "dealt"]
    assert [event["faces"] is None for event in dealt] == [True, False]


@pytest.mark.parametrize("action", [-1, None, 10_000, 0])
def test_a_masked_action_is_refused_and_changes_nothing(action):
    table = env("uno-flip")
    table.reset(seed=0)
    before = table.game.save()
    with pytest.raises(IllegalAction):
        table.step(action)
    assert table.game.save() == before


def test_rendering_shows_the_table():
    table = env("flip", render_mode="ansi")
    table.reset(seed=0)
    assert table.game.view(None)["tops"][0] in table.render()
    with pytest.raises(BadSetup, match="render_mode"):
        env("flip", render_mode="rgb_array")


@pytest.mark.parametrize(
    ("slug", "seats", "released"),
    [
        ("uno-flip", 2, "0f59ffc373c5a7b0"),
        ("uno-flip", 4, "c72776c8e3247303"),
        ("uno-power-grab", 2, "ee24c5f246b4c2d2"),
        ("uno-power-grab", 5, "88adfdc3eb448538"),
        ("flip", 2, "030b4baff91c379a"),
    ],
)
def test_actions_observations_and_rewards_are_those_of_release_1_0_0(slug, seats, released):
    table, rng = env(slug, seats, max_moves=400), random.Random(0)
    table.reset(seed=5)
    seen = hashlib.sha256(json.dumps(table.actions).encode())
    for agent in table.agent_iter():
        observed, reward, terminated, truncated, _ = table.last()
        vector, mask = observed["observation"], observed["action_mask"]
        seen.update(agent.encode() + vector.tobytes() + mask.tobytes() + repr((reward, terminated, truncated)).encode())
        table.step(None if terminated or truncated else max(rng.choices(mask.nonzero()[0].tolist(), k=2)))
    assert seen.hexdigest()[:16] == released
