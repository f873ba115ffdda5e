"""Requests that really run at once, against a real server."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardhall.verify import verify
from tests.support.servers import unique

pytestmark = pytest.mark.slow

SEED = "01" * 32


def together(count, call):
    barrier = threading.Barrier(count)

    def when_all_are_ready(index):
        barrier.wait()
        return call(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(when_all_are_ready, range(count)))


def test_twenty_threads_sending_one_move_apply_it_once(server):
    ada = server.person()
    match = ada.new_match("me", "house:eager", seed=SEED)
    answers = together(20, lambda _: ada.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "draw"}))
    assert [answer.status_code for answer in answers] == [200] * 20
    assert [entry["action"] for entry in ada.log(match, after=match["seq"])] == ["draw"]


def test_moves_around_their_deadlines_count_or_time_out_never_both(server):
    ada = server.person()

    def gamble(index):
        match = ada.new_match("me", "house:eager", seed=SEED, clock={"move_seconds": 0.5, "bank_seconds": 0})
        time.sleep(max(0, (match["you"]["time_left_ms"] + 10 * (index - 8)) / 1000))
        answer = ada.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "draw"})
        return answer.status_code, next(entry["by"] for entry in ada.log(match) if entry["seat"] == 0)

    assert set(together(12, gamble)) <= {(200, "player"), (409, "clock")}


def test_batches_in_opposite_orders_do_not_deadlock(server):
    ada = server.person()
    matches = [ada.new_match("me", "house:eager", seed=SEED) for _ in range(10)]
    moves = [{"match": match["id"], "turn": 0, "action": "draw"} for match in matches]
    replies = together(8, lambda index: ada.ok("POST", "/play", {"moves": moves[:: 1 if index % 2 else -1]}))
    assert all(result["ok"] for reply in replies for result in reply["results"])
    assert {ada.match(match)["you"]["turn"] for match in matches} == {1}


def test_one_of_many_takes_the_last_seat(server):
    owner = server.person()
    bots = [owner.new_bot(unique("bot")) for _ in range(8)]
    match = owner.new_match("me", "open")
    codes = together(8, lambda index: bots[index].post(f"/matches/{match['id']}/join").status_code)
    assert sorted(codes) == [200] + [409] * 7


def test_twin_requests_with_one_idempotency_key_create_one_match(server):
    ada = server.person()
    body, headers = {"game": "flip", "seats": ["me", "open"]}, {"Idempotency-Key": "twin"}
    ids = together(8, lambda _: ada.post("/matches", json=body, headers=headers).json()["id"])
    assert set(ids) == {match["id"] for match in ada.all("/matches", player="me")} == {ids[0]}


def test_strangers_at_once_keep_a_bot_under_max_matches(server):
    bot = server.person().new_bot(unique("bot"), accepts="anyone", max_matches=2)
    stranger = server.person()
    challengers = [stranger.new_bot(unique("bot")) for _ in range(6)]
    bot.ok("POST", "/play")
    body = {"game": "uno-flip", "seats": ["me", bot.name]}
    assert (
        sorted(together(6, lambda i: challengers[i].post("/matches", json=body).status_code)) == [201] * 2 + [409] * 4
    )


def test_both_seats_racing_in_live_flip_leave_a_match_that_verifies(server):
    clients = [server.person(), server.person()]
    match = clients[0].new_match("me", "open", game="flip", options={"max_moves": 80}, seed=SEED)
    clients[1].ok("POST", f"/matches/{match['id']}/join")

    def race(seat):
        seen, accepted = clients[seat].match(match), 0
        while seen["status"] == "active":
            if seen["you"]["legal"]:
                move = {"turn": seen["you"]["turn"], "action": seen["you"]["legal"][0]}
                status = clients[seat].post(f"/matches/{match['id']}/moves", json=move).status_code
                assert status in (200, 409, 422)
                accepted += status == 200
            seen = clients[seat].match(match, after=seen["seq"], wait=10)
        return accepted

    accepted = together(2, race)
    assert verify(server.api.ok("GET", f"/matches/{match['id']}/export")).turns == accepted
