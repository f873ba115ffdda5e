import shutil

import pytest
from django.test import RequestFactory

from common import limits, rates, redis
from common.errors import RateLimited
from common.limits import Rate
from common.waiting import waiter_counts
from tests.support.clients import PASSWORD, problem
from tests.support.servers import Redis


@pytest.fixture
def shared_redis(tmp_path, settings, monkeypatch):
    if not shutil.which("redis-server"):
        pytest.skip("redis-server is not installed")
    monkeypatch.setattr(redis, "_pinger", None)
    with Redis(tmp_path) as running:
        settings.REDIS_URL = running.url
        yield running


def test_a_rate_limit_says_when_to_come_back(api, time, monkeypatch):
    monkeypatch.setattr(limits, "ADDRESS_REQUESTS", Rate("requests", 2, 60))
    assert [api.get("/games").status_code for _ in range(2)] == [200, 200]
    refused = api.get("/games")
    problem(refused, 429, "rate_limited")
    time.passes(int(refused.headers["retry-after"]))
    assert api.get("/games").status_code == 200


def test_a_legal_move_is_never_rate_limited(ada, time, monkeypatch):
    match = ada.new_match("me", "house:eager", seed="01" * 32)
    monkeypatch.setattr(limits, "KEY_REQUESTS", Rate("requests", 0, 60))
    path = f"/matches/{match['id']}/moves"
    problem(ada.post(path, json={"turn": 0, "action": "dance"}), 429, "rate_limited")
    problem(ada.post(path, json={}), 429, "rate_limited")
    problem(ada.post("/play"), 429, "rate_limited")
    ada.move(match, "draw")
    assert ada.ok("POST", "/play", {"moves": [{"match": match["id"], "turn": 1, "action": "pass"}]})["results"][0]["ok"]


def test_sign_ups_are_counted_in_the_database_unless_limits_are_off(api, ada, time, monkeypatch, settings):
    monkeypatch.setattr(limits, "SIGN_UPS", Rate("new people", 1, 3600))
    api.sign_up("bob")
    monkeypatch.setattr(rates, "_local", {})
    problem(api.post("/users", json={"name": "cyd", "password": PASSWORD}), 429, "rate_limited")
    settings.RATE_LIMITS = False
    api.sign_up("cyd")


def test_processes_share_a_count_through_redis_and_count_alone_without_it(shared_redis, time, monkeypatch):
    rate = Rate("pokes", 1, 60)
    rates.spend(rate, "ada")
    monkeypatch.setattr(rates, "_local", {})
    with pytest.raises(RateLimited):
        rates.spend(rate, "ada")
    shared_redis.kill()
    rates.spend(rate, "ada")
    with pytest.raises(RateLimited):
        rates.spend(rate, "ada")


def test_waiters_in_other_processes_count_until_they_fall_silent(shared_redis, time, monkeypatch):
    caps = {"key 1": 1}
    monkeypatch.setattr(waiter_counts, "_elsewhere", waiter_counts.Counter())
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(waiter_counts, "process_id", lambda: "another")
        waiter_counts.enter(caps)
        waiter_counts.share()
        waiter_counts.leave(caps)
    waiter_counts.share()
    with pytest.raises(RateLimited):
        waiter_counts.enter(caps)
    time.passes_while_down(5)
    waiter_counts.share()
    waiter_counts.enter(caps)
    waiter_counts.leave(caps)


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.1, 192.0.2.2", "192.0.2.2"),
        (2, "192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (1, "203.0.113.5:4711", "203.0.113.5"),
        (1, "[2001:db8:0:7::1]:4711", "2001:db8:0:7::"),
        (1, "[2001:db8:0:7::1]", "2001:db8:0:7::"),
        (1, "", "127.0.0.1"),
        (1, "2001:db8::1:2:3:4", "2001:db8::"),
    ],
)
def test_only_our_own_proxies_are_believed(settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    assert rates.client_address(RequestFactory().get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address
