import itertools
import threading
from random import Random
from types import SimpleNamespace

import pytest

from cardhall.online import polling
from cardhall.online.client import Refused, Unavailable
from cardhall.online.polling import Poller
from cardhall.rules import GAMES

# With polls this long, a move that waited for one would hang the test rather than pass it slowly.
pytestmark = pytest.mark.timeout(30)


@pytest.fixture(autouse=True)
def _long_polls(monkeypatch):
    monkeypatch.setattr(polling, "_POLL_SECONDS", 60)


def test_all_matches_are_played_at_once_and_share_calls(fake_server, session_for):
    matches = [fake_server.deal(f"{slug}-{seed}", slug, seed=seed) for slug in GAMES for seed in range(4)]
    Poller(fake_server, session_for()).run(len(matches))
    assert all(match.referee.over for match in matches)
    assert len(fake_server.requests) < sum(match.referee.turns[0] for match in matches) / 2


def test_a_stuck_thought_holds_up_no_other_match_and_no_poll_holds_up_its_move(fake_server, session_for):
    stuck, quick = fake_server.deal("stuck", "flip"), fake_server.deal("quick")

    def choose(turn):
        with fake_server.changed:
            # It finishes only when the other match is over, and the runner has gone back to waiting.
            while turn.game == "flip" and turn.number == 0 and not (quick.referee.over and is_idle_poll()):
                fake_server.changed.wait()
        return turn.legal[-1]

    def is_idle_poll():
        return list(fake_server.requests[-1]["seen"]) == ["stuck"] and fake_server.requests[-1]["wait"]

    Poller(fake_server, session_for(choose)).run(2)
    assert stuck.referee.over
    assert any(request["moves"] and not request["wait"] for request in fake_server.requests)


def test_lost_requests_and_lost_replies_lose_no_move_and_repeat_none(fake_server, session_for, monkeypatch):
    monkeypatch.setattr(polling.Backoff, "after", lambda self, problem: 0)
    match, calls, chosen = fake_server.deal("m"), itertools.count(), []

    def flaky(method, route, request, timeout):
        fate = next(calls) % 4
        reply = None if fate == 1 else fake_server.call(method, route, request)
        if fate == 1 or fate == 2:
            raise Unavailable("No answer.")
        return reply

    Poller(SimpleNamespace(call=flaky), session_for(lambda turn: chosen.append(turn.legal[-1]) or chosen[-1])).run(1)
    assert chosen == [entry.action for entry in match.entries if entry.seat == 0]


def test_a_rate_limit_is_waited_out(fake_server, session_for):
    fake_server.deal("m", max_moves=4)
    times = []

    def limited(method, route, request, timeout):
        times.append(polling.time.monotonic())
        if len(times) == 1:
            raise Unavailable("429", retry_after=0.3)
        return fake_server.call(method, route, request)

    Poller(SimpleNamespace(call=limited), session_for()).run(1)
    assert times[1] - times[0] >= 0.3


def test_a_move_that_the_server_was_too_busy_for_is_sent_again(fake_server, session_for):
    match, refused = fake_server.deal("m", max_moves=4), threading.Event()

    def busy_once(method, route, request, timeout):
        if request["moves"] and not refused.is_set():
            refused.set()
            return {"results": [{"match": "m", "ok": False, "code": "busy"}], "turns": [], "ended": []}
        return fake_server.call(method, route, request)

    Poller(SimpleNamespace(call=busy_once), session_for()).run(1)
    assert refused.is_set()
    assert match.referee.over


def test_a_revoked_key_stops_the_runner(session_for):
    def refuse(*_, **__):
        raise Refused({"code": "not_authenticated", "detail": "This key is revoked."})

    with pytest.raises(Refused, match="revoked"):
        Poller(SimpleNamespace(call=refuse), session_for()).run()


def test_every_match_ends_however_calls_overlap_and_fail(fake_server, session_for, monkeypatch):
    monkeypatch.setattr(polling.Backoff, "after", lambda self, problem: 0)
    monkeypatch.setattr(polling, "_GATHER_SECONDS", 0)
    matches, rng = [fake_server.deal(str(seed), seed=seed, max_moves=150) for seed in range(6)], Random(1)

    def stormy(method, route, request, timeout):
        reply = (
            fake_server.call(method, route, request | {"wait": min(request["wait"], 0.05)})
            if rng.random() < 0.8
            else None
        )
        polling.time.sleep(rng.random() / 200)  # so that a poll and a quick call overtake each other
        if reply is None or rng.random() < 0.3:
            raise Unavailable("No answer.")
        return reply

    Poller(SimpleNamespace(call=stormy), session_for()).run(len(matches))
    assert all(match.referee.over for match in matches)
