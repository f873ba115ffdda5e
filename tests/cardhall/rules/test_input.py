"""Games, options, seeds and actions as people type them."""

import hashlib
import subprocess
import sys

import pytest

from cardhall.rules import GAMES, BadSetup, IllegalAction, get_game, new_game
from cardhall.rules.engine import shuffled


@pytest.mark.parametrize("typed", ["uno-flip", "UNO Flip", " uno_flip\n", "UnoFlip"])
def test_a_game_is_found_in_any_case_and_spacing(typed):
    assert get_game(typed) is GAMES["uno-flip"]


@pytest.mark.parametrize(
    ("slug", "setup", "fields"),
    [
        ("poker", {}, ["game"]),
        ("flip", {"seats": 3}, ["seats"]),
        ("uno-flip", {"seats": 11}, ["seats"]),
        ("uno-flip", {"seed": b"short"}, ["seed"]),
        ("uno-flip", {"seed": "not hex"}, ["seed"]),
        ("uno-flip", {"seed": -1}, ["seed"]),
        ("uno-flip", {"target_score": 0, "pace": "live"}, ["options.target_score", "options.pace"]),
        ("flip", {"pace": "slow", "max_moves": True}, ["options.pace", "options.max_moves"]),
    ],
)
def test_a_bad_setup_names_each_field_that_is_wrong(slug, setup, fields):
    with pytest.raises(BadSetup) as refusal:
        new_game(slug, **setup)
    assert list(refusal.value.errors) == fields


def test_options_are_read_from_text_and_filled_with_defaults():
    game = new_game("uno-flip", target_score=" 200", reverse_skips="False")
    assert game.options == {"target_score": 200, "reverse_skips": False, "max_moves": 5000} | {
        "hand_size": 7,
        "stacking": "none",
        "draw_until_playable": False,
        "force_play": False,
        "jump_in": False,
    }


def test_a_seed_may_be_a_number_hex_or_bytes_and_is_random_if_left_out():
    seeds = [new_game("flip", seed=seed).seed for seed in (7, "00" * 31 + "07", bytes(31) + b"\7", None, None)]
    assert seeds[0] == seeds[1] == seeds[2]
    assert seeds[3] != seeds[4]


def test_a_shuffle_sorts_the_cards_by_their_shake_256_bytes():
    stream = hashlib.shake_256(bytes(32) + b"\0\0\1\2").digest(8 * 50)
    assert list(shuffled(range(50), bytes(32), 258)) == sorted(range(50), key=lambda i: stream[8 * i : 8 * i + 8])


@pytest.mark.parametrize(
    ("slug", "typed", "action"),
    [
        ("uno-flip", "Play red 5", "play red-5"),
        ("uno-flip", "play RED_5, UNO!", "play red-5 uno"),
        ("uno-flip", "UNO!", "uno"),
        ("uno-flip", "colour Red", "color red"),
        ("uno-flip", "play wild draw colour pink", "play wild-draw-color pink"),
        ("uno-flip", "play wild+2 uno red", "play wild-draw-two red uno"),
        ("uno-flip", "play pink skip everyone", "play pink-skip-everyone"),
        ("uno-power-grab", "play red-grab-two ! U", "play red-grab-two u bang"),
        ("uno-power-grab", "play red grab 2 o n uno", "play red-grab-two n o uno"),
        ("uno-power-grab", "play wild grab o red", "play wild-grab red o"),
        ("uno-power-grab", "play red-4-!", "play red-4-bang"),
        ("uno-power-grab", "play red 1 u uno", "play red-1-u uno"),
        ("uno-power-grab", "keep blue draw 2", "keep blue-draw-two"),
        ("flip", "play 7H 0", "play 7h 0"),
        ("flip", "play 10 ♠ on pile 1", "play 10s 1"),
        ("flip", "FLIP!", "flip"),
    ],
)
def test_an_action_is_read_as_people_type_it(slug, typed, action):
    assert GAMES[slug].canonical(typed) == action
    assert action in GAMES[slug].every_action()


@pytest.mark.parametrize(
    ("slug", "typed"),
    [
        ("uno-flip", "play red 55"),
        ("uno-flip", "draw 2"),
        ("uno-power-grab", "play red-grab-two u u"),
        ("flip", "play 7 0"),
    ],
)
def test_a_near_miss_is_not_taken_for_an_action(slug, typed):
    assert GAMES[slug].canonical(typed) not in GAMES[slug].every_action()


def test_a_refusal_says_what_would_be_legal():
    game = new_game("uno-flip", seed=1)
    with pytest.raises(IllegalAction, match=r"can't play 'pass' now\. Choose one of: draw"):
        game.apply(game.to_act[0], "pass")


def test_the_games_and_bots_need_only_the_standard_library():
    check = "import sys, cardhall.bots; sys.exit(bool({'django', 'numpy', 'httpx'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
