from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from cardhall.verify import verify
from common.uptime import RECONNECT_MS
from games.models import LogRow
from tests.support.clients import problem


@pytest.fixture
def timed(time, seat_all, ada, bob):
    return seat_all(ada, bob, clock={"move_seconds": 5, "bank_seconds": 10})


def own_seat(client, match):
    seen = client.match(match)
    return seen["seats"][seen["you"]["seat"]] | seen["you"]


def clock_moves(match):
    """Read from the database, since reading through the API would itself advance the clock."""
    return list(LogRow.objects.filter(match=match.id, by="clock").order_by("seq").values_list("kind", "action"))


def test_only_the_seat_to_act_has_a_deadline(timed):
    seat = own_seat(timed.mover, timed)
    assert datetime.fromisoformat(seat["deadline"]) == timezone.now() + timedelta(seconds=15)
    assert seat["time_left_ms"] == 15_000
    assert own_seat(timed.other, timed)["deadline"] is None


def test_time_beyond_the_allowance_comes_out_of_the_bank(timed, time):
    mover = timed.mover
    time.passes(4)
    timed.step("draw")
    assert own_seat(mover, timed)["bank_ms"] == 10_000
    time.passes(8)
    timed.step("pass")
    assert own_seat(mover, timed)["bank_ms"] == 7000


def test_the_clock_moves_and_then_forfeits_with_no_client_connected(api, timed, time, tasks):
    for _ in range(8):
        time.passes(15)
        tasks.tick()
    moves = [("move", "draw"), ("move", "pass")] * 2
    assert clock_moves(timed) == [*moves, ("move", "draw"), ("forfeit", None)]
    export = api.ok("GET", f"/matches/{timed.id}/export")
    assert export["result"]["ending"] == "forfeit"
    assert export["result"]["ranks"][export["log"][-1]["seat"]] == 2
    verify(export)


def test_a_move_of_its_own_ends_a_run_of_timeouts(time, ada, tasks):
    match = ada.new_match("me", "house:eager", clock={"move_seconds": 1, "bank_seconds": 0}, seed="01" * 32)
    for _ in range(3):
        for _ in range(2):
            time.passes(1)
            tasks.tick()
        match = ada.move(ada.match(match))
    assert [entry["by"] for entry in ada.log(match)].count("clock") == 6
    assert match["status"] == "active"


@pytest.mark.parametrize(("seconds", "status", "by"), [(14.999, 200, "player"), (15, 409, "clock")])
def test_a_move_at_its_deadline_counts_or_times_out_never_both(timed, time, seconds, status, by):
    mover = timed.mover
    time.passes(seconds)
    assert timed.post(mover, 0, "draw").status_code == status
    assert [(entry["action"], entry["by"]) for entry in mover.log(timed)[1:]] == [("draw", by)]


def test_a_late_move_is_told_that_the_clock_moved(timed, time):
    mover = timed.mover
    time.passes(15)
    assert "clock moved" in problem(timed.post(mover, 0, "draw"), 409, "stale_turn")["detail"]
    assert own_seat(mover, timed).items() >= {"bank_ms": 0, "time_left_ms": 5000}.items()


def test_the_other_seats_move_does_not_reset_a_clock(time, seat_all, ada, bob):
    race = seat_all(ada, bob, game="flip", options={"pace": "beats"}, clock={"move_seconds": 5, "bank_seconds": 0})
    while len(ada.match(race)["to_act"]) < 2:
        race.step()
    deadline = own_seat(bob, race)["deadline"]
    time.passes(2)
    ada.move(ada.match(race))
    assert deadline is not None
    assert own_seat(bob, race)["deadline"] == deadline


def test_downtime_is_charged_to_no_one(timed, time, tasks):
    mover = timed.mover
    time.passes(3)
    time.passes_while_down(600)
    tasks.tick()
    assert clock_moves(timed) == []
    assert own_seat(mover, timed)["time_left_ms"] == 12_000 + RECONNECT_MS
    time.passes(12 + RECONNECT_MS / 1000)
    tasks.tick()
    assert clock_moves(timed) == [("move", "draw")]


def test_a_match_with_no_clock_is_void_after_a_week_without_a_move(time, seat_all, ada, bob):
    match = seat_all(ada, bob, clock=None)
    time.passes(6 * 86_400)
    assert match.step("draw")["you"]["time_left_ms"] is None
    time.passes(6 * 86_400)
    assert ada.match(match)["status"] == "active"
    time.passes(86_400)
    assert ada.match(match)["void_reason"] == "expired"


def test_a_week_in_which_the_server_was_down_voids_no_match(time, seat_all, ada, bob):
    match = seat_all(ada, bob, clock=None)
    time.passes_while_down(30 * 86_400)
    assert ada.match(match)["status"] == "active"
    time.passes(8 * 86_400)
    assert ada.match(match)["void_reason"] == "expired"


def test_an_owner_sees_why_its_bot_lost_but_not_its_cards_meanwhile(time, ada, tasks):
    bot = ada.new_bot("zed")
    match = bot.new_match("me", "house:eager", clock={"move_seconds": 1, "bank_seconds": 0}, seed="01" * 32)
    card = match["you"]["legal"][-1]
    bot.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "dance"})
    assert card.startswith("play")
    assert card in bot.get("/bots/zed/incidents").text
    assert card not in ada.get("/bots/zed/incidents").text
    for _ in range(3):
        bot.ok("POST", "/play")
        time.passes(1)
        tasks.tick()
    incidents = ada.all("/bots/zed/incidents")
    assert [each["kind"] for each in incidents] == ["forfeit", "timeout", "timeout", "timeout", "illegal_action"]
    assert "`draw`" in incidents[3]["detail"]
    assert card in incidents[4]["detail"]
    assert not ada.ok("GET", "/bots/zed")["online"]
