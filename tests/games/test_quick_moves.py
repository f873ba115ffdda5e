"""What makes a move quick must change no answer."""

import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.grouping.lanes import Lane, this_thread
from games import audit, present
from games.models import Match
from games.storage import matches, recent
from tests.support.fixtures import as_another_process


def inbox(client, **body):
    """Without the time left, which is never the same twice."""
    turns = client.ok("POST", "/play", body)["turns"]
    return [turn | {"you": turn["you"] | {"time_left_ms": None}} for turn in turns]


def loads_a_match(call):
    with CaptureQueriesContext(connection) as queries:
        call()
    return any('games_match."seat_states"' in query["sql"] for query in queries)


@pytest.mark.parametrize("game", ["uno", "uno-flip", "uno-power-grab", "flip"])
def test_a_match_that_was_just_saved_is_shown_and_played_as_one_that_is_loaded(seat_all, ada, bob, time, game):
    duel, rng = seat_all(ada, bob, game=game), random.Random(1)
    for _ in range(40):
        mover = duel.mover
        seen = {duel.id: max(0, Match.objects.get().seq - rng.choice([1, 2, 3, 2 * recent.MOST_ENTRIES]))}
        [turn] = inbox(mover, seen=seen)
        assert [turn] == as_another_process(partial(inbox, mover, seen=seen))
        move = partial(mover.move, turn, rng.choice(turn["you"]["legal"]))
        as_another_process(move) if rng.random() < 0.2 else move()
    assert list(audit.problems()) == []


def test_a_match_is_loaded_only_if_its_row_may_differ(duel, time, monkeypatch):
    def next_turn_and_move():
        [turn] = inbox(mover)
        mover.move(turn)

    monkeypatch.setattr(recent, "KEPT_SECONDS", 600)
    for change, loaded in [
        (duel.step, False),
        (lambda: as_another_process(duel.step), True),
        (lambda: Match.objects.update(due_at=Match.objects.get().due_at.replace(year=2100)), True),
        (lambda: monkeypatch.setattr(recent, "KEPT_SECONDS", 0) or duel.step(), True),
    ]:
        change()
        mover = duel.mover
        assert loads_a_match(next_turn_and_move) is loaded


@pytest.mark.parametrize("still_running", ["the mover", "a reader", None])
def test_a_match_is_changed_in_place_only_if_no_request_can_be_showing_it(duel, time, monkeypatch, still_running):
    def in_a_group(name, call):
        monkeypatch.setattr(this_thread, "group_ended", threading.Event())
        result = call()
        if name != still_running:
            this_thread.group_ended.set()
        return result

    def for_both_seats():
        return [present.match_at_seat(held, None, seat, 0) for seat in (0, 1)]

    in_a_group("the mover", duel.step)
    row = Match.objects.values_list("id", "revision", "due_at").get()
    held = in_a_group("a reader", partial(recent.find, *row))
    before = for_both_seats()
    in_a_group("the next mover", duel.step)
    assert (for_both_seats() == before) is (still_running is not None)
    assert recent.find(*row) is None


def test_an_ending_comes_with_its_whole_log_though_the_earlier_entries_were_kept(seat_all, ada, bob, time, monkeypatch):
    monkeypatch.setattr(recent, "KEPT_SECONDS", 600)
    duel = seat_all(ada, bob, clock={"move_seconds": 5, "bank_seconds": 0})
    duel.step()
    while not (ended := ada.ok("POST", "/play", {"seen": {duel.id: (after := Match.objects.get().seq - 1)}})["ended"]):
        time.passes(6)
    assert [entry["seq"] for entry in ended[0]["log"]] == list(range(after + 1, ended[0]["seq"] + 1))
    assert ended[0]["log"][-1]["kind"] == "forfeit"


def test_a_lane_says_that_a_group_has_ended_only_after_its_last_request():
    def work():
        return this_thread.group_ended, this_thread.group_ended.is_set()

    async def two_groups(lane):
        return [*await asyncio.gather(lane.run(work), lane.run(work)), await lane.run(work)]

    with ThreadPoolExecutor(1) as pool:
        groups, ended_meanwhile = zip(*asyncio.run(two_groups(Lane(pool, 1, carries_moves=True))), strict=True)
    assert groups[0] is groups[1] is not groups[2]
    assert not any(ended_meanwhile)
    assert all(group.is_set() for group in groups)
    with ThreadPoolExecutor(1) as outside_the_lanes:
        assert outside_the_lanes.submit(work).result()[1] is False


def test_a_move_that_is_not_committed_leaves_no_trace(duel, time, monkeypatch):
    duel.step()
    mover = duel.mover
    [before] = inbox(mover)
    with monkeypatch.context() as patch:
        patch.setattr(matches, "write_moves", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            mover.move(before)
    assert inbox(mover) == [before]
    assert mover.move(before)["seq"] == before["seq"] + 1


def test_a_move_with_a_key_is_checked_and_a_browser_still_gets_its_headers(duel):
    mover, path = duel.mover, f"/matches/{duel.id}/moves"
    draw = {"turn": 0, "action": "draw"}
    assert mover.post(path, json=draw, headers={"Host": "elsewhere.example"}).status_code == 400
    assert mover.post(path, json=draw, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert mover.post("/matches/a%00b/moves", json=draw).status_code == 400
    assert mover.get(path).status_code == 405
    assert Match.objects.get().moves == 0

    direct = mover.post(f"{path}/", json=draw)
    from_a_page = mover.post(path, json=draw, headers={"Origin": "https://app.example"})
    assert (direct.json()["seq"], direct.headers["X-Content-Type-Options"]) == (2, "nosniff")
    assert "Access-Control-Allow-Origin" not in direct.headers
    assert (from_a_page.json()["seq"], from_a_page.headers["Access-Control-Allow-Origin"]) == (2, "*")


def test_quick_moves_change_no_indexed_column_and_the_clock_still_fires_at_its_deadline(
    api, seat_all, ada, bob, time, tasks
):
    duel = seat_all(ada, bob, clock={"move_seconds": 10, "bank_seconds": 0})
    indexed = Match.objects.values_list("due_at", "changed_at")
    before = indexed.get()
    time.passes(1)
    duel.step()
    assert indexed.get() == before

    time.passes(9.5)
    tasks.tick()
    assert [entry["by"] for entry in api.log(duel)] == ["house", "player"]
    time.passes(0.6)
    tasks.tick()
    assert Match.objects.get().seq == 3
    assert api.log(duel)[-1]["by"] == "clock"


def test_a_deadline_that_comes_nearer_is_never_put_off(seat_all, ada, bob, time, tasks):
    duel = seat_all(ada, bob, clock={"move_seconds": 5, "bank_seconds": 100})
    slow = duel.mover
    time.passes(100)
    for mover in (slow, duel.other):
        while duel.mover is mover:
            duel.step()
    seq = Match.objects.get().seq
    time.passes(10.1)
    tasks.tick()
    assert Match.objects.get().seq > seq
