from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from ratings.models import HeadToHead, LedgerRow, Rating
from tests.support.clients import problem
from workflows.matches import count

GAME = {"game": "uno-flip"}


def play(hall, *results):
    ids = []
    for result in results:
        hall.time.passes(0.01)
        ids.append(hall.rated_match(*result.split()))
    hall.tasks.run()
    return ids


def books(hall):
    return (
        hall.api.all("/ratings/ledger"),
        hall.api.all("/ratings", **GAME),
        hall.get("/ratings/head-to-head?player=aa"),
    )


def test_ratings_follow_the_formula_with_a_lower_k_once_settled(hall, monkeypatch):
    monkeypatch.setattr("ratings.models.PROVISIONAL_MATCHES", 2)
    hall.bots("aa", "bb", "cc")
    play(hall, "aa bb", "bb aa", "aa cc")
    upset = 64 / (1 + 10 ** (-64 / 400))
    last = 8 * (1 - 1 / (1 + 10 ** ((1500 - (1532 - upset)) / 400)))
    rows = hall.api.all("/ratings/ledger", player="AA", limit=2, **GAME)
    assert [row["k"] for row in rows] == [64, 64, 8]
    assert [row["after"] for row in rows] == pytest.approx([1532, 1532 - upset, 1532 - upset + last])
    ladder = hall.api.all("/ratings", limit=1, **GAME)
    assert [(row["rank"], row["player"], row["provisional"]) for row in ladder] == [
        (1, "bb", False),
        (2, "aa", False),
        (3, "cc", True),
    ]


def test_a_table_of_three_shares_k_over_the_opponents(hall):
    hall.bots("aa", "bb", "cc")
    play(hall, "aa cc bb")
    assert {row["player"]: row["rating"] for row in hall.api.all("/ratings", **GAME)} == {
        "aa": 1532,
        "bb": 1500,
        "cc": 1468,
    }


def test_the_ledger_chains_whoever_counts_at_once(hall, monkeypatch):
    monkeypatch.setattr("workflows.matches._BATCH_SIZE", 2)
    hall.bots("aa", "bb")
    for _ in range(10):
        hall.rated_match("aa", "bb")

    def count_in_a_thread(_):
        count("uno-flip")
        connection.close()

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(count_in_a_thread, range(10)))
    rows = hall.api.all("/ratings/ledger", player="aa")
    assert len(rows) == 10
    assert [row["before"] for row in rows] == [1500] + [row["after"] for row in rows[:-1]]


def test_strength_and_head_to_head_are_of_the_present_version(hall, bob):
    hall.bots("aa", owner=bob, version="1")
    hall.bots("bb")
    play(hall, "bb aa", "bb aa", "bb aa")
    hall.wait(1)
    assert hall.get("/players/aa")["ratings"][0]["strength"]["value"] < 1400
    bob.ok("PATCH", "/bots/aa", {"version": "2"})
    assert hall.get("/players/aa")["ratings"][0]["strength"] is None
    assert hall.api.all("/ratings/head-to-head", player="bb") == []
    play(hall, "aa bb")
    hall.wait(5)
    best, newer = hall.api.all("/ratings", **GAME)
    assert (newer["player"], newer["matches"]) == ("aa", 4)
    assert newer["strength"]["value"] > best["strength"]["value"]
    (record,) = hall.api.all("/ratings/head-to-head", player="aa", opponent="bb", **GAME)
    assert (record["wins"], record["losses"], record["version"]) == (1, 0, "2")


def test_a_rebuild_gives_the_same_numbers_and_mends_damage(hall, capsys):
    hall.bots("aa", "bb", "cc")
    play(hall, "aa bb", "cc aa bb", "bb cc", "aa cc")
    hall.wait(1)
    before = books(hall)
    Rating.objects.update(rating=9)
    LedgerRow.objects.update(after=9)
    HeadToHead.objects.all().delete()
    call_command("rebuild_ratings", "UNO Flip")
    assert books(hall) == before
    assert capsys.readouterr().out == "uno-flip: rebuilt from 4 matches.\n"
    with pytest.raises(CommandError, match="no game 'poker'"):
        call_command("rebuild_ratings", "poker")


def test_voiding_leaves_the_ratings_as_if_the_match_had_never_been(hall, staff):
    hall.bots("aa", "bb", "cc", "xx", "yy", "zz")
    voided = play(hall, "aa bb", "cc aa bb", "bb cc", "aa cc")[1]
    play(hall, "xx yy", "yy zz", "xx zz")
    for _ in range(2):
        assert staff.ok("POST", f"/matches/{voided}/void")["status"] == "void"
    ladder = {row["player"]: (row["rating"], row["matches"]) for row in hall.api.all("/ratings", **GAME)}
    assert [ladder[name] for name in ("aa", "bb", "cc")] == [ladder[name] for name in ("xx", "yy", "zz")]


def test_history_is_thinned_evenly_from_first_to_latest(hall):
    hall.bots("aa", "bb")
    play(hall, *["aa bb"] * 5)
    points = hall.api.all("/ratings/history", player="aa", points=3, **GAME)
    assert [point["number"] for point in points] == [1, 3, 5]
    assert points[-1]["rating"] == hall.get("/players/aa")["ratings"][0]["rating"]
    assert hall.api.all("/ratings/history", player="ada", **GAME) == []


def test_a_retired_bot_leaves_the_ladder_and_keeps_its_history(hall, bob):
    hall.bots("aa", owner=bob)
    hall.bots("bb")
    play(hall, "aa bb")
    assert hall.get("/players/bob")["bots"] == ["aa"]
    bob.ok("DELETE", "/bots/aa")
    assert [(row["rank"], row["player"]) for row in hall.api.all("/ratings", **GAME)] == [(1, "bb")]
    profile = hall.get("/players/aa")
    assert (profile["ratings"][0]["rank"], profile["record"]["wins"], profile["online"]) == (None, 1, False)
    assert (profile["owner"], profile["conduct"]["timeouts"]) == ("bob", 0)


def test_a_ladder_takes_three_queries_however_long(hall, django_assert_num_queries):
    hall.bots("aa", "bb", "cc", "dd")
    play(hall, "aa bb", "cc dd")
    with django_assert_num_queries(3):
        assert len(hall.api.all("/ratings", **GAME)) == 4


def test_a_ladder_needs_a_game_and_a_profile_a_player(api):
    assert "uno-flip" in problem(api.get("/ratings"), 400, "invalid")["errors"]["game"]
    problem(api.get("/players/nobody"), 404, "not_found")
    problem(api.get("/players/me"), 401, "not_authenticated")
