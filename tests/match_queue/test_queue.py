from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from players.models import Player
from ratings.models import Rating


@pytest.fixture
def rated(api, time):
    def sign_up(name, rating):
        client = api.sign_up(name)
        Rating.objects.create(game="flip", player=Player.objects.get(name=name), rating=rating)
        return client

    return sign_up


def queue(client, rated=True):
    return client.ok("POST", "/queue", {"game": "flip", "rated": rated})


def test_the_first_waits_and_the_second_joins(ada, bob):
    waiting = queue(ada)
    assert (waiting["status"], queue(ada)["id"]) == ("waiting", waiting["id"])
    assert queue(bob, rated=False)["status"] == "waiting"
    joined = queue(bob)
    assert (joined["id"], joined["status"], joined["rated"]) == (waiting["id"], "active", True)


def test_the_nearest_rating_is_joined(rated):
    queue(rated("low", 1300))
    near = queue(rated("high", 1750))
    assert queue(rated("mid", 1550))["id"] == near["id"]


def test_reach_grows_with_waiting_and_asking_again_gives_up_ones_own_match(rated, time):
    low, high = rated("low", 1200), rated("high", 1800)
    first, second = queue(low), queue(high)
    time.passes(29)
    assert queue(high)["id"] == second["id"]
    time.passes(1)
    assert queue(high)["id"] == first["id"]
    assert high.match(second)["status"] == "void"


def test_one_owners_bots_are_not_matched_for_rating(ada):
    assert [queue(ada.new_bot(name))["status"] for name in ("twin1", "twin2")] == ["waiting", "waiting"]


def test_a_bot_that_has_gone_is_passed_over_and_its_match_expires(ada, bob, time, tasks):
    left = queue(ada.new_bot("rex"))
    time.passes(61)
    assert queue(bob)["status"] == "waiting"
    time.passes(540)
    tasks.tick()
    assert ada.match(left)["void_reason"] == "expired"


def test_those_who_come_at_once_are_all_paired(api):
    def join(client):
        match_id = queue(client)["id"]
        connection.close()
        return match_id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(join, [api.sign_up(f"player{n}") for n in range(6)]))) == 3
    assert len(api.all("/matches", status="active")) == 3
