"""Time that a turn or a move spends in our queues is on no one's clock."""

import pytest

from common import lag, uptime
from games.services import capacity
from players.models import Player

CLOCK = {"move_seconds": 2, "bank_seconds": 10}


@pytest.fixture
def set_lag(monkeypatch, time):
    def set_lag(seconds):
        monkeypatch.setattr(uptime.server_clock.lag, "current_ms", lambda: seconds * 1000)
        time.passes(0)

    return set_lag


def test_a_move_that_waited_in_our_queue_costs_no_time(seat_all, ada, bob, time, tasks, set_lag):
    duel = seat_all(ada, bob, clock=CLOCK)
    set_lag(5)
    time.passes(16)
    tasks.tick()
    moved = duel.step()
    assert (ada.log(duel)[1]["by"], moved["seats"][moved["you"]["seat"]]["bank_ms"]) == ("player", 10_000)


def test_a_slow_bot_still_loses_on_time(seat_all, ada, bob, time, tasks, set_lag):
    duel = seat_all(ada, bob, clock=CLOCK)
    set_lag(1)
    time.passes(14.9)
    tasks.tick()
    assert len(ada.log(duel)) == 1
    time.passes(0.2)
    tasks.tick()
    assert ada.log(duel)[1]["by"] == "clock"


def test_the_slowest_web_processs_lag_counts_until_it_stops_reporting_it(api, time, set_lag):
    set_lag(3)
    set_lag(0)
    assert uptime.in_worker().lag_ms == uptime.in_request().lag_ms == 3000
    time.passes(3)
    time.passes(0)
    assert uptime.in_worker().lag_ms == 0


def test_an_overloaded_server_deals_a_bot_one_match_at_a_time_and_says_so(ada, staff, set_lag):
    ada.new_bot("zed")
    zed = Player.objects.get(name="zed")
    assert capacity.room_for_dealing([zed]) == {zed.pk: 8}
    set_lag(3)
    assert capacity.room_for_dealing([zed]) == {zed.pk: 1}
    assert "cardhall_lag_seconds 3.0" in staff.get("http://localhost/metrics").text


def test_lag_is_the_longest_recent_wait_finished_or_not(monkeypatch):
    now = 0.0
    monkeypatch.setattr(lag, "time", type("Clock", (), {"monotonic": staticmethod(lambda: now)}))
    meter = lag.LagMeter()
    for seconds, expected in ((0.05, 0), (2, 2000), (0.5, 2000)):
        with meter.measure():
            now += seconds
            assert meter.current_ms() == expected
    now += lag.REMEMBERED_SECONDS - 0.25
    assert meter.current_ms() == 500
    now += 1
    assert meter.current_ms() == 0
