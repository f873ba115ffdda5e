"""Long polls and streams, against a real server."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPResponse

import pytest

from common import limits
from tests.support.clients import problem
from tests.support.servers import unique

pytestmark = pytest.mark.slow

SEED = "01" * 32


def events(response):
    event = {}
    for line in response.iter_lines():
        if line and not line.startswith(":"):
            name, _, value = line.partition(": ")
            event[name] = value
        elif "data" in event:
            yield event["event"], event.get("id"), json.loads(event["data"])
            event = {}


def test_300_waiters_hold_no_thread_or_connection_each_and_all_wake(server):
    ada = server.person()
    match = ada.new_match("me", "house:eager", seed=SEED)
    request = f"GET /api/v1/matches/{match['id']}?after={match['seq']}&wait=30 HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with ExitStack() as stack:
        waiters = [stack.enter_context(socket.create_connection(("127.0.0.1", server.port), 40)) for _ in range(300)]
        for waiter in waiters:
            waiter.sendall(request.encode())
        ada.match(match)  # queues behind them, so by its answer they are all waiting
        assert server.child("web").num_threads() < 20
        assert server.database_connections() < 25
        ada.move(match, "draw")
        for waiter in waiters:
            answer = HTTPResponse(waiter)
            answer.begin()
            assert json.load(answer)["seq"] == match["seq"] + 1


def test_a_long_poll_with_no_news_answers_when_its_time_is_up(server):
    ada = server.person()
    match = ada.new_match("me", "open")
    answer = ada.get(
        f"/matches/{match['id']}", params={"after": 0, "wait": 0.3}, headers={"origin": "http://a.example"}
    )
    assert answer.elapsed.total_seconds() >= 0.3
    assert (answer.json()["seq"], answer.headers["access-control-allow-origin"]) == (0, "*")


def test_a_waiter_hears_of_a_move_made_by_a_worker(server):
    ada = server.person()
    match = ada.new_match("house:searcher", "me", options={"max_moves": 12}, seed=SEED)
    while match["status"] == "active":
        later = ada.move(match) if match["you"]["legal"] else ada.match(match, after=match["seq"], wait=30)
        assert later["seq"] > match["seq"]
        match = later


def test_a_waiting_bot_is_online_and_is_woken_by_a_challenge(server):
    owner, stranger = server.person(), server.person()
    bot = owner.new_bot(unique("bot"), accepts="anyone")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(bot.ok, "POST", "/play", {"wait": 30})
        while not owner.ok("GET", f"/bots/{bot.name}")["online"]:
            assert not waiting.done()
        match = stranger.new_match(bot.name, "house:eager", seed=SEED)
        assert [turn["id"] for turn in waiting.result()["turns"]] == [match["id"]]


def test_a_stream_cut_and_resumed_misses_and_repeats_nothing(server):
    ada = server.person()
    match = ada.new_match("me", "house:eager", options={"max_moves": 30}, seed=SEED)
    path, entries, headers = f"/matches/{match['id']}/stream", [], {}
    while True:
        with ada.stream("GET", path, headers=headers) as response:
            if response.status_code == 204:
                break
            assert response.headers["content-type"] == "text/event-stream"
            for name, event_id, data in events(response):
                if name == "entry":
                    entries.append(data)
                    headers = {"Last-Event-ID": event_id}
                    if len(entries) % 4 == 0:
                        break
                elif data["you"]["legal"]:
                    ada.move(data)
    assert [(entry["seq"], entry["action"]) for entry in entries] == [(e["seq"], e["action"]) for e in ada.log(match)]
    assert len(entries) == 31


def test_a_spectators_stream_shows_no_hand(server):
    match = server.person().new_match("me", "house:eager", seed=SEED)
    with server.api.stream("GET", f"/matches/{match['id']}/stream") as response:
        told = events(response)
        entries = [next(told)[2] for _ in range(match["seq"])]
        assert entries == server.api.log(match)
        assert next(told) == ("match", None, server.api.match(match))


def test_a_big_body_is_refused_before_it_reaches_django(server):
    chunks = (b" " * 4096 for _ in range(limits.BODY_BYTES // 4096 + 1))
    problem(server.api.post("/users", content=chunks), 413, "too_large")
