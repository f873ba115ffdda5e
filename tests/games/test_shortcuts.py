"""What makes a move quick must change no answer."""

import random
from collections import OrderedDict

import pytest

from games.models import Match
from games.storage import match_cache
from tests.support.clients import problem
from tests.support.fixtures import as_another_process


@pytest.mark.parametrize(
    ("game", "options"), [("uno-flip", {}), ("uno-power-grab", {}), ("flip", {"pace": "beats"}), ("flip", {})]
)
def test_an_inbox_from_memory_is_the_one_in_the_database_whichever_process_moved(
    seat_all, ada, bob, time, game, options
):
    duel, rng, from_memory = seat_all(ada, bob, game=game, options=options), random.Random(1), 0
    for _ in range(40):
        match = Match.objects.get()
        from_memory += match_cache.has(match.id, match.revision)
        for client in duel.clients:
            body = {"seen": {duel.id: max(0, match.seq - rng.randint(1, match_cache.ENTRIES + 2))}}

            def ask(client=client, body=body):
                return client.ok("POST", "/play", body)

            assert ask() == as_another_process(ask)
        if match.over:
            break
        if rng.random() < 0.2:
            as_another_process(duel.step)
        else:
            duel.step()
    assert from_memory > 10


def test_each_reader_of_a_recent_match_has_a_game_of_its_own(duel):
    revision = Match.objects.get().revision
    assert match_cache.match(duel.id, revision).referee.game is not match_cache.match(duel.id, revision).referee.game


def test_only_the_latest_matches_in_play_are_kept(ada, monkeypatch):
    monkeypatch.setattr(match_cache, "_saved", OrderedDict())
    monkeypatch.setattr(match_cache, "MATCHES", 2)
    _, second, third = (ada.new_match("me", "house:eager")["id"] for _ in range(3))
    assert list(match_cache._saved) == [second, third]
    ada.ok("POST", f"/matches/{third}/resign")
    assert list(match_cache._saved) == [second]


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


def test_play_with_a_key_still_passes_the_checks_that_are_not_for_browsers(duel, ada):
    path = f"/matches/{duel.id}"
    problem(ada.get(path, headers={"Host": "elsewhere.test"}), 400, "invalid")
    headers = ada.get(path, headers={"Origin": "https://elsewhere.test"}).headers
    assert (headers["access-control-allow-origin"], headers["x-content-type-options"]) == ("*", "nosniff")
    assert "x-request-id" in headers
    assert "x-frame-options" not in headers
