import itertools
import threading
from random import Random
from types import SimpleNamespace

import pytest

from cardhall.kit import dial
from cardhall.kit.client import Refused, Unavailable
from cardhall.kit.dial import Dialler
from cardhall.rules import GAMES

# With polls this long, a move that waited for one would hang the test rather than pass it slowly.
pytestmark = pytest.mark.timeout(30)


@pytest.fixture(autouse=True)
def _long_polls(monkeypatch):
    monkeypatch.setattr(dial, "_POLL_SECONDS", 60)


def test_all_matches_are_played_at_once_and_share_calls(hall, desk_for):
    matches = [hall.deal(f"{slug}-{seed}", slug, seed=seed) for slug in GAMES for seed in range(4)]
    Dialler(hall, desk_for()).run(len(matches))
    assert all(match.referee.over for match in matches)
    assert len(hall.requests) < sum(match.referee.turns[0] for match in matches) / 2


def test_a_stuck_thought_holds_up_no_other_match_and_no_poll_holds_up_its_move(hall, desk_for):
    stuck, quick = hall.deal("stuck", "flip"), hall.deal("quick")

    def choose(turn):
        with hall.changed:
            # It finishes only when the other match is over, and the runner has gone back to waiting.
            while turn.game == "flip" and turn.number == 0 and not (quick.referee.over and is_idle_poll()):
                hall.changed.wait()
        return turn.legal[-1]

    def is_idle_poll():
        return list(hall.requests[-1]["seen"]) == ["stuck"] and hall.requests[-1]["wait"]

    Dialler(hall, desk_for(choose)).run(2)
    assert stuck.referee.over
    assert any(request["moves"] and not request["wait"] for request in hall.requests)


def test_lost_requests_and_lost_replies_lose_no_move_and_repeat_none(hall, desk_for, monkeypatch):
    monkeypatch.setattr(dial.Patience, "after", lambda self, problem: 0)
    match, calls, chosen = hall.deal("m"), itertools.count(), []

    def flaky(method, route, request, timeout):
        fate = next(calls) % 4
        reply = None if fate == 1 else hall.call(method, route, request)
        if fate == 1 or fate == 2:
            raise Unavailable("No answer.")
        return reply

    Dialler(SimpleNamespace(call=flaky), desk_for(lambda turn: chosen.append(turn.legal[-1]) or chosen[-1])).run(1)
    assert chosen == [entry.action for entry in match.entries if entry.seat == 0]


def test_a_rate_limit_is_waited_out(hall, desk_for):
    hall.deal("m", max_moves=4)
    times = []

    def limited(method, route, request, timeout):
        times.append(dial.time.monotonic())
        if len(times) == 1:
            raise Unavailable("429", retry_after=0.3)
        return hall.call(method, route, request)

    Dialler(SimpleNamespace(call=limited), desk_for()).run(1)
    assert times[1] - times[0] >= 0.3


def test_a_move_that_the_server_was_too_busy_for_is_sent_again(hall, desk_for):
    match, refused = hall.deal("m", max_moves=4), threading.Event()

    def busy_once(method, route, request, timeout):
        if request["moves"] and not refused.is_set():
            refused.set()
            return {"results": [{"match": "m", "ok": False, "code": "busy"}], "turns": [], "ended": []}
        return hall.call(method, route, request)

    Dialler(SimpleNamespace(call=busy_once), desk_for()).run(1)
    assert refused.is_set()
    assert match.referee.over


def test_a_revoked_key_stops_the_runner(desk_for):
    def refuse(*_, **__):
        raise Refused({"code": "not_authenticated", "detail": "This key is revoked."})

    with pytest.raises(Refused, match="revoked"):
        Dialler(SimpleNamespace(call=refuse), desk_for()).run()


def test_every_match_ends_however_calls_overlap_and_fail(hall, desk_for, monkeypatch):
    monkeypatch.setattr(dial.Patience, "after", lambda self, problem: 0)
    monkeypatch.setattr(dial, "_GATHER_SECONDS", 0)
    matches, rng = [hall.deal(str(seed), seed=seed, max_moves=150) for seed in range(6)], Random(1)

    def stormy(method, route, request, timeout):
        reply = hall.call(method, route, request | {"wait": min(request["wait"], 0.05)}) if rng.random() < 0.8 else None
        dial.time.sleep(rng.random() / 200)  # so that a poll and a quick call overtake each other
        if reply is None or rng.random() < 0.3:
            raise Unavailable("No answer.")
        return reply

    Dialler(SimpleNamespace(call=stormy), desk_for()).run(len(matches))
    assert all(match.referee.over for match in matches)
