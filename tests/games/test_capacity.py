"""One player's matches can't use up another's room."""

import pytest

from common import limits
from games.services import capacity
from players.models import Player
from tests.support.clients import problem

SLOW = {"move_seconds": 86_400, "bank_seconds": 0}


@pytest.fixture
def zed(time, bob):
    bot = bob.new_bot("zed", accepts="anyone", max_matches=2)
    bot.ok("POST", "/play")
    return bot


def challenge(client, *seats, **terms):
    return client.post("/matches", json={"game": "uno-flip", "seats": ["me", "zed", *seats], **terms})


def room():
    bot = Player.objects.get(name="zed")
    return capacity.room_for_dealing([bot])[bot.pk]


@pytest.mark.parametrize(("seats", "terms"), [(["open"], {}), ([], {"clock": None}), ([], {"clock": SLOW})])
def test_matches_that_stall_count_only_against_whoever_made_them(api, ada, zed, seats, terms):
    for _ in range(2):
        assert challenge(ada, *seats, **terms).status_code == 201
    problem(challenge(ada, *seats, **terms), 409, "conflict")
    problem(challenge(ada.new_bot("yam"), *seats, **terms), 409, "conflict")
    assert room() == 1
    assert challenge(api.sign_up("cyd")).status_code == 201


def test_unfilled_challenges_do_not_hold_up_a_tournament(ada, bob, zed, tasks):
    for _ in range(2):
        challenge(ada, "open")
    terms = {"name": "Cup", "game": "flip", "format": "round_robin", "entrants": ["zed", "house:eager"]}
    cup = bob.ok("POST", "/tournaments", terms)
    bob.ok("POST", f"/tournaments/{cup['id']}/start")
    tasks.run()
    assert len(bob.all("/matches", tournament=cup["id"])) == 1


def test_a_match_takes_room_while_it_keeps_the_bot_busy(ada, zed, time):
    challenge(ada, clock={"move_seconds": 60, "bank_seconds": 3600})
    assert room() == 0
    time.passes(capacity.BUSY_FOR.total_seconds())
    assert room() == 1


def test_a_challenge_that_waited_is_dealt_only_when_the_bot_has_room(api, ada, zed):
    cyd, waiting = api.sign_up("cyd"), challenge(ada, "open").json()
    busy = [challenge(cyd).json() for _ in range(2)]
    problem(cyd.post(f"/matches/{waiting['id']}/join"), 409, "conflict")
    cyd.ok("POST", f"/matches/{busy[0]['id']}/resign")
    assert cyd.ok("POST", f"/matches/{waiting['id']}/join")["status"] == "active"


def test_challenges_do_not_use_up_the_bots_own_quota(ada, zed, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_MATCHES", 2)
    for _ in range(2):
        assert challenge(ada, clock=None).status_code == 201
    assert zed.new_match("me", "house:eager")["status"] == "active"
