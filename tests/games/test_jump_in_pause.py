"""House bots leave a person time to jump in."""

import pytest

from cardhall.rules import new_game
from games.play.jump_in import HOLD_MS, PAUSE_MS

OPTIONS = {"jump_in": True}


def seed_where(can_jump_in):
    """At a table of three, seat 2 starts, and seat 0 can or can't jump in on the opening card."""
    for number in range(5000):
        game = new_game("uno", 3, number, **OPTIONS)
        if game.to_act == [2] and game.view(0)["phase"] == "play" and bool(game.legal(0)) == can_jump_in:
            return f"{number:064x}"
    raise AssertionError("No such seed.")


@pytest.mark.parametrize("house_delay", [0, 0.4])
def test_the_house_waits_for_a_person_who_can_jump_in_and_then_plays_on(ada, time, house_delay):
    terms = {"game": "uno", "options": OPTIONS, "seed": seed_where(True), "house_delay": house_delay}
    taken, missed = (ada.new_match("me", "house:eager", "house:eager", **terms) for _ in range(2))
    time.passes(PAUSE_MS / 1000 - 0.1)
    ada.move(ada.match(taken))
    assert ada.log(taken)[1]["events"][0]["type"] == "jumped_in"
    time.passes(0.2)
    assert ada.log(missed)[1]["seat"] == 2


def test_the_house_does_not_wait_for_a_lone_person_who_cannot_or_for_a_bot(ada, time):
    for player, can_jump_in in ((ada, False), (ada.new_bot("quick"), True)):
        terms = {"game": "uno", "options": OPTIONS, "seed": seed_where(can_jump_in)}
        assert player.new_match("me", "house:eager", "house:eager", **terms)["seq"] > 1


def test_among_several_people_the_pause_tells_nothing_of_their_hands(ada, bob, time):
    for can_jump_in in (True, False):
        match = ada.new_match("me", "bob", "house:eager", game="uno", options=OPTIONS, seed=seed_where(can_jump_in))
        bob.ok("POST", f"/matches/{match['id']}/join")
        time.passes(PAUSE_MS / 1000 - 0.1)
        assert bob.match(match)["seq"] == 1
        time.passes(0.2)
        assert bob.match(match)["seq"] > 1


def test_a_person_who_has_begun_a_jump_gets_time_to_finish_it_once(ada, time):
    terms = {"game": "uno", "options": OPTIONS, "seed": seed_where(True)}
    dropped = ada.new_match("me", "house:eager", "house:eager", **terms)
    for seconds in (1, HOLD_MS / 1000 - 0.2):
        time.passes(seconds)
        assert ada.ok("POST", f"/matches/{dropped['id']}/hold")["seq"] == 1
    time.passes(0.3)
    assert ada.log(dropped)[1]["seat"] == 2


def test_the_house_waits_no_longer_once_the_jump_is_made(ada, time):
    match = ada.new_match("me", "house:eager", "house:eager", game="uno", options=OPTIONS, seed=seed_where(True))
    ada.ok("POST", f"/matches/{match['id']}/hold")
    time.passes(3)
    assert ada.move(ada.match(match))["seq"] > 2
    assert ada.log(match)[1]["events"][0]["type"] == "jumped_in"


def test_a_person_who_cannot_jump_holds_no_one_up(ada, bob, time):
    match = ada.new_match("me", "bob", "house:eager", game="uno", options=OPTIONS, seed=seed_where(False))
    bob.ok("POST", f"/matches/{match['id']}/join")
    ada.ok("POST", f"/matches/{match['id']}/hold")
    time.passes(PAUSE_MS / 1000 + 0.1)
    assert bob.match(match)["seq"] > 1
