"""What only UNO Power Grab has: towers."""

from collections import Counter

import pytest

from cardhall.rules import tell
from cardhall.rules.uno.power_grab.game import FRONT
from tests.cardhall.rules.positions import hand, of_type, play, power_grab, table

THREE = {"u": 0, "n": 0, "o": 0}
BLOCKS = [("u", "red-draw-one"), ("n", "red-draw-two"), ("o", "wild-draw-four red"), ("bang", "red-skip")]


def test_each_icon_is_on_two_numbers_of_each_colour():
    icons = Counter((face.icon, face.number) for face in FRONT.faces if face.icon)
    assert icons == dict.fromkeys(zip(["u", "n", "o", "bang"] * 2, range(1, 9), strict=True), 4)
    assert len(FRONT.faces) == 112


def test_icons_play_no_part_in_matching():
    game = power_grab("blue-5-u blue-1 green-1-u", "red-9", discard="red-1-u")
    assert game.legal(0) == ["draw", "play blue-1", "play green-1-u"]


@pytest.mark.parametrize("holder", [None, 1])
def test_an_icon_takes_its_tower_from_wherever_it_is(holder):
    game = power_grab("red-2-n red-1 red-3", "red-9", towers={"n": holder})
    assert of_type(play(game, "play red-2-n"), "tower_taken") == [{"seat": 0, "tower": "n", "holder": holder}]
    assert table(game, "towers")["n"] == 0


def test_an_icon_of_a_tower_already_held_takes_nothing():
    game = power_grab("red-2-n red-1 red-3", "red-9", towers={"n": 0})
    assert of_type(play(game, "play red-2-n"), "tower_taken") == []


@pytest.mark.parametrize(
    ("towers", "grabs"), [({"u": 0, "n": 1}, ["n bang", "n o", "o bang"]), (THREE, ["bang"])], ids=["two", "the last"]
)
def test_grab_two_takes_towers_that_are_not_held(towers, grabs):
    game = power_grab("red-grab-two blue-1 blue-2", "red-9", towers=towers)
    assert game.legal(0) == ["draw", *(f"play red-grab-two {grab}" for grab in grabs)]


def test_wild_grab_names_a_colour_and_one_tower_that_is_not_held():
    game = power_grab("wild-grab blue-1 blue-2", "red-9", towers={"u": 0, "n": 0, "o": 1})
    assert [action for action in game.legal(0) if "green" in action] == [
        "play wild-grab green bang",
        "play wild-grab green o",
    ]
    play(game, "play wild-grab green o")
    assert table(game, "color", "towers") == ("green", {**THREE, "bang": None})


def test_a_grab_two_that_was_played_is_matched_by_symbol():
    game = power_grab("red-grab-two blue-1 blue-2", "blue-grab-two")
    play(game, "play red-grab-two u n")
    assert "play blue-grab-two u n" in game.legal(1)


@pytest.mark.parametrize(("tower", "card"), BLOCKS)
def test_a_tower_blocks_its_attack_and_stays(tower, card):
    game = power_grab(f"{card.split()[0]} red-1 red-2", "red-9", "blue-9", towers={tower: 1})
    assert of_type(play(game, f"play {card}"), "blocked") == [{"seat": 1, "attacker": 0, "tower": tower}]
    assert table(game, "counts", "current", "phase") == ([2, 1, 1], 1, "play")
    assert table(game, "towers")[tower] == 1


def test_only_the_right_tower_at_the_next_seat_blocks():
    game = power_grab("red-draw-two red-1 red-2", "red-9", "blue-9", towers={"u": 1, "o": 1, "bang": 1, "n": 2})
    play(game, "play red-draw-two")
    assert table(game, "counts") == [2, 3, 1]


@pytest.mark.parametrize(("tower", "card"), BLOCKS)
def test_a_tower_blocks_a_last_card(tower, card):
    game = power_grab(card.split()[0], "red-9", towers={tower: 1})
    play(game, f"play {card}")
    assert table(game, "scores") == [9, 0]


def instant_uno():
    game = power_grab("blue-skip red-4-bang blue-2 blue-skip", "red-9 blue-9", towers=THREE)
    play(game, "play red-4-bang")
    return game


def test_all_four_towers_force_a_keep():
    assert instant_uno().legal(0) == ["keep blue-2", "keep blue-2 uno", "keep blue-skip", "keep blue-skip uno"]


def test_the_rest_go_beneath_the_discards_with_no_effect_and_the_towers_return():
    game = instant_uno()
    play(game, "keep blue-skip uno")
    assert hand(game, 0) == "blue-skip"
    assert FRONT.show(game.discard) == ["blue-2", "blue-skip", "red-7", "red-4-bang"]
    assert table(game, "current", "phase", "exposed") == (1, "play", None)
    assert set(table(game, "towers").values()) == {None}


def test_a_keep_without_the_call_can_be_caught():
    game = instant_uno()
    play(game, "keep blue-2")
    assert "catch" in game.legal(1)


def test_the_others_are_told_of_a_keep_without_its_faces():
    game = instant_uno()
    assert game.shown_action("keep blue-2") == "keep"
    events = game.apply(0, "keep blue-2")
    assert of_type(tell(events, 1), "kept") == [{"seat": 0, "count": 2, "face": None, "discarded": None}]


def test_with_one_card_left_the_towers_just_return():
    game = power_grab("red-4-bang blue-2", "red-9", towers=THREE)
    play(game, "play red-4-bang uno")
    assert table(game, "current", "phase") == (1, "play")
    assert set(table(game, "towers").values()) == {None}
