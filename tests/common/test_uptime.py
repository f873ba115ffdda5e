"""No one's clock is charged for a stall of ours, or upset by a wall clock that steps."""

import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from common import uptime
from common.health import Health
from common.models import Heartbeat
from common.times import now_ms
from games.models import LogRow, Match
from games.services import sessions
from runtime.proxy import ProxyWatch
from tests.support.servers import free_port

CLOCK = {"move_seconds": 5, "bank_seconds": 10}
HOUR = 3600


@pytest.fixture
def match(time, ada):
    return ada.new_match("me", "house:eager", clock=CLOCK, seed="01" * 32)


def time_left(client, match):
    return client.match(match)["you"]["time_left_ms"]


def timeouts():
    return LogRow.objects.filter(by="clock").count()


def test_a_clock_runs_on_unchanged_when_the_wall_clock_steps_back(ada, match, time, tasks):
    time.passes(4)
    time.passes_while_down(-HOUR)
    assert time_left(ada, match) == 11_000
    time.passes(10.9)
    tasks.tick()
    assert timeouts() == 0
    time.passes(0.2)
    tasks.tick()
    assert timeouts() == 1


def test_a_worker_that_sees_the_step_first_times_no_one_out(ada, match, time):
    time.passes_while_down(-HOUR)
    with sessions.lock_one(match["id"], uptime.in_worker()) as session:
        session.move(0, "draw", "player")  # which starts the seat's clock again
    assert (time_left(ada, match), timeouts()) == (15_000, 0)


def test_a_step_forward_is_charged_to_no_one(ada, match, time, tasks):
    time.passes_while_down(HOUR)
    tasks.tick()
    assert time_left(ada, match) == 15_000 + uptime.RECONNECT_MS


def test_a_house_bot_does_not_wait_out_the_step(ada, time, tasks):
    match = ada.new_match("house:eager", "me", house_delay=2, seed="01" * 32)
    time.passes_while_down(-HOUR)
    time.passes(3)
    tasks.tick()
    assert Match.objects.get().seq > match["seq"]


def test_a_lost_task_is_sent_again_after_a_step(ada, time, tasks):
    match = ada.new_match("house:searcher", "me", options={"max_moves": 2}, seed="01" * 32)
    tasks.sent.clear()
    time.passes_while_down(-HOUR)
    time.passes(11)
    tasks.tick()
    assert Match.objects.get().seq > match["seq"]


def test_a_stall_that_many_requests_report_is_discounted_once(ada, match, time):
    began = now_ms()
    time.passes(3)
    for _ in range(5):
        uptime.server_clock.discount_server_delay(began)
        assert time_left(ada, match) == 15_000 + uptime.RECONNECT_MS
    time.passes(2)
    uptime.server_clock.discount_server_delay(began)
    assert time_left(ada, match) == 15_000 + uptime.RECONNECT_MS


def test_no_clock_runs_while_the_proxy_is_down(ada, match, time, tasks):
    watch = ProxyWatch(f"http://127.0.0.1:{free_port()}")
    for _ in range(4):
        time.passes(10)
        watch.keep_alive()
        tasks.tick()
    assert (timeouts(), time_left(ada, match)) == (0, 15_000 + uptime.RECONNECT_MS)
    assert "The proxy has not answered" in " ".join(Health().problems())


def test_a_stale_heartbeat_inside_a_transaction_waits_for_no_one(match, time):
    before = uptime.in_request()
    time.passes_while_down(5)

    def another_request():
        try:
            found.append(uptime.in_request())
        finally:
            connection.close()

    found, other = [], threading.Thread(target=another_request)
    with transaction.atomic():
        other.start()
        other.join(0.3)  # on SQLite it is now waiting for this transaction
        inside = uptime.in_request()
    other.join()
    assert found == [inside] == [(now_ms(), before.downtime + 5000 + uptime.RECONNECT_MS, 0)]


def test_machines_whose_clocks_differ_a_little_add_no_downtime(match):
    before = uptime.in_request().downtime
    Heartbeat.objects.filter(name=Heartbeat.WEB).update(at=timezone.now() + timedelta(seconds=3))
    assert uptime.server_clock.record_heartbeat().downtime == before
