"""The habits of the UNO tactician, and what the searcher sees beyond them."""

import pytest

from cardhall.bots.uno.tells import read_hands
from cardhall.rules import tell
from tests.cardhall.bots.turns import choice
from tests.cardhall.rules.positions import classic, play, power_grab, uno_flip

MANY = "green-1 green-2 green-3 green-4 green-5"


def dealt(game):
    """The events of a round that began with this table."""
    hands = [{"type": "dealt", "seat": seat, "count": len(hand)} for seat, hand in enumerate(game.hands)]
    return [{"type": "round_started"}, *hands, {"type": "opened", "face": game.top.name}]


@pytest.mark.parametrize(
    ("game", "action"),
    [
        (uno_flip("red-1 blue-7 blue-2 blue-3", MANY), "play blue-7"),
        (uno_flip("wild red-1 blue-2 blue-3", MANY), "play red-1"),
        (uno_flip("wild yellow-1 blue-2 blue-3", MANY), "play wild blue"),
        (uno_flip("red-draw-one blue-7 blue-2 blue-3 blue-4", "green-6", MANY), "play red-draw-one"),
        (uno_flip("wild-draw-two red-1 blue-2", "green-6"), "play wild-draw-two blue"),
        (uno_flip("wild-draw-two red-1 blue-2 blue-3 blue-4", "green-6"), "play red-1"),
        (power_grab("red-skip red-1 red-2", MANY, towers={"bang": 1}), "play red-2"),
        (power_grab("red-skip red-4-bang red-2 red-3", MANY, towers={"u": 0, "n": 0, "o": 0}), "play red-4-bang"),
        (power_grab("red-1 wild-grab red-2", MANY, phase="keep"), "keep wild-grab uno"),
    ],
    ids=[
        "moves to its longest colour",
        "saves a wild",
        "names its longest colour",
        "attacks a short hand",
        "bluffs when its own hand is short",
        "does not bluff with a suspect hand",
        "wastes no attack on a tower",
        "takes the fourth tower",
        "keeps a wild",
    ],
)
def test_the_tactician(game, action):
    assert choice("tactician", game) == action


@pytest.mark.parametrize(("rest", "answer"), [("blue-1 blue-2", "accept"), (MANY, "challenge")])
def test_the_tactician_challenges_a_long_hand(rest, answer):
    game = uno_flip(f"wild-draw-two {rest}", "red-1")
    play(game, "play wild-draw-two blue")
    assert choice("tactician", game, seat=1) == answer


@pytest.mark.parametrize(("guilty", "answer"), [(True, "challenge"), (False, "accept")])
def test_the_searcher_challenges_only_a_seat_that_bluffs(guilty, answer):
    game = uno_flip(f"wild-draw-two {MANY}", "red-1")
    verdicts = [{"type": "challenged", "seat": 1, "target": 0, "guilty": guilty}] * 2
    assert choice("searcher", game, seat=1, events=verdicts + play(game, "play wild-draw-two blue")) == answer


def test_a_seat_that_draws_and_passes_is_thought_to_have_nothing_playable():
    game = power_grab("blue-1 blue-2", "green-1 green-2", draw="green-3", current=1)
    events = dealt(game) + play(game, "draw", "pass")
    (hunches,) = read_hands(game.sides, 0, tell(events, 0)).values()
    faces = {game.side.names[card] for cards in hunches for card in cards}
    assert len(hunches) == 3
    assert "yellow-9" in faces
    assert not faces & {"red-1", "blue-7", "wild-grab"}


def test_the_searcher_stays_in_a_colour_that_the_other_seat_lacks():
    game = power_grab("red-9 blue-7 blue-2 blue-3", "green-1", draw="green-3", current=1)
    events = dealt(game) + play(game, "draw", "pass")
    assert choice("tactician", game) == "play blue-7"
    assert choice("searcher", game, events=events) == "play red-9"


def test_the_searcher_reads_a_last_card_from_its_back():
    game = uno_flip("red-9 blue-7 blue-2 blue-3", "blue-1/purple-skip-everyone")
    assert choice("tactician", game) == "play blue-7"
    assert choice("searcher", game) == "play red-9"


@pytest.mark.parametrize("name", ["eager", "tactician", "searcher", "master"])
def test_a_stack_is_passed_on_with_a_call(name):
    game = classic("red-draw-two red-1 red-2", "blue-draw-two blue-3", options={"stacking": "same"})
    play(game, "play red-draw-two")
    assert choice(name, game, seat=1) == "play blue-draw-two uno"


@pytest.mark.parametrize("name", ["eager", "tactician", "searcher", "master"])
def test_a_chance_to_jump_in_is_taken(name):
    assert choice(name, classic("blue-1", "red-7 blue-2", options={"jump_in": True}), seat=1) == "play red-7 uno"


@pytest.mark.parametrize("name", ["tactician", "searcher", "master"])
def test_a_seven_takes_the_shortest_hand_and_never_a_far_longer_one(name):
    long = "green-1 green-2 green-3 green-4 green-5 green-6 green-8"
    options = {"seven_zero": True}
    assert choice(name, classic("red-7 blue-1 blue-2 blue-3", long, "blue-4", options=options)) == "play red-7 2"
    assert choice(name, classic("red-7 blue-1", long, options=options)) == "draw"
