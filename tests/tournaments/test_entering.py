import pytest

from common import limits
from tests.support.clients import problem

CUP = {"name": "Cup", "game": "uno-flip", "format": "round_robin"}


def test_a_new_tournament_is_open_with_the_usual_terms(ada):
    made = ada.ok("POST", "/tournaments", {**CUP, "game": "Flip", "format": "Round Robin", "entrants": ["House:Eager"]})
    assert (made["status"], made["rated"], made["entrants"]) == ("open", True, ["house:eager"])
    assert made["options"]["pace"] == "beats"
    assert made["clock"] == {"move_seconds": 2, "bank_seconds": 20}
    assert ada.ok("GET", f"/tournaments/{made['id'].upper()}/") == made


def test_bad_terms_are_named_and_nothing_is_made(ada):
    cases = [
        ({"format": "ladder"}, "format"),
        ({"table_size": 11}, "table_size"),
        ({"game": "flip", "table_size": 3}, "table_size"),
        ({"format": "knockout", "table_size": 3}, "table_size"),
        ({"rounds": 3}, "rounds"),
        ({"sprt": {"elo1": 5}}, "sprt"),
        ({"format": "duel", "sprt": {"alpha": 0.9}}, "sprt"),
        ({"format": "duel", "rated": True}, "rated"),
        ({"format": "duel", "entrants": ["house:eager", "house:random", "house:tactician"]}, "entrants"),
        ({"options": {"target": 1}}, "options.target"),
        ({"clock": None}, "clock"),
        ({"rated": True, "clock": {"move_seconds": 0.1}}, "clock"),
        ({"rated": True, "options": {"target_score": 1}}, "options"),
        ({"entrants": ["house:eager", "HOUSE:eager"]}, "entrants.1"),
        ({"entrants": ["house:nobody"]}, "entrants.0"),
        ({"entrants": ["ada"]}, "entrants.0"),
        ({"ends_at": "2001-01-01T00:00:00Z"}, "ends_at"),
        ({"starts_at": "0001-01-01T00:00:00+14:00"}, "starts_at"),
        ({"starts_at": "soon"}, "starts_at"),
        ({"name": " "}, "name"),
    ]
    for terms, field in cases:
        assert list(problem(ada.post("/tournaments", json=CUP | terms), 400, "invalid")["errors"]) == [field]
    assert ada.all("/tournaments") == []


def test_terms_that_cannot_be_rated_make_it_unrated_and_say_why(ada):
    made = ada.ok("POST", "/tournaments", {**CUP, "options": {"target_score": 1}})
    assert not made["rated"]
    assert "target_score" in made["unrated_reason"]


def test_an_idempotency_key_makes_one_tournament(ada):
    ids = {ada.post("/tournaments", json=CUP, headers={"Idempotency-Key": "k"}).json()["id"] for _ in range(2)}
    assert [each["id"] for each in ada.all("/tournaments", creator="me")] == list(ids)


def test_only_those_concerned_may_enter_withdraw_start_and_cancel(hall, api, bob, staff):
    (bot,) = hall.bots("rex", owner=bob)
    path, stranger = hall.open("house:eager"), api.sign_up("eve")
    problem(bot.post("/tournaments", json=CUP), 403, "forbidden")
    problem(stranger.post("/tournaments", json={**CUP, "entrants": ["rex"]}), 403, "forbidden")
    problem(api.post(f"{path}/entries", json={"bot": "rex"}), 401, "not_authenticated")
    problem(hall.organiser.post(f"{path}/entries", json={"bot": "rex"}), 403, "forbidden")
    problem(bob.post(f"{path}/entries", json={"bot": "house:random"}), 403, "forbidden")
    problem(hall.organiser.post(f"{path}/start"), 409, "conflict")
    for client in (bob, bot):
        client.ok("POST", f"{path}/entries", {"bot": "REX"})
    assert hall.get(path)["entrants"] == ["house:eager", "rex"]
    for refused in (stranger.delete(f"{path}/entries/rex"), bob.post(f"{path}/start"), bob.post(f"{path}/cancel")):
        problem(refused, 403, "forbidden")
    bot.ok("DELETE", f"{path}/entries/rex")
    problem(bot.delete(f"{path}/entries/rex"), 404, "not_found")
    assert [entry["bot"] for entry in api.all(f"{path}/entries")] == ["house:eager"]
    assert staff.ok("POST", f"{path}/cancel")["status"] == "cancelled"
    problem(bob.post(f"{path}/entries", json={"bot": "rex"}), 409, "conflict")


def test_an_entry_code_keeps_strangers_out_and_is_shown_to_the_organiser_alone(hall):
    (bot,) = hall.bots("rex")
    path = hall.open(entry_code="Class 7b")
    assert hall.organiser.ok("GET", path)["entry_code"] == "Class 7b"
    assert "7b" not in str([{**each, "id": None} for each in (bot.ok("GET", path), *bot.all("/tournaments"))])
    for code in (None, "class 7c", "é"):
        problem(bot.post(f"{path}/entries", json={"bot": "rex", "entry_code": code}), 403, "forbidden")
    bot.ok("POST", f"{path}/entries", {"bot": "rex", "entry_code": " CLASS7B "})


@pytest.mark.parametrize("terms", [{"max_entrants": 200}, {"matches_per_pairing": limits.TOURNAMENT_MATCHES + 1}])
def test_too_many_matches_are_refused_at_creation(ada, terms):
    assert "10000" in problem(ada.post("/tournaments", json=CUP | terms), 413, "too_large")["detail"]


def test_the_entry_that_would_be_one_too_many_is_refused(hall):
    for terms, status, code in [
        ({"matches_per_pairing": 4000}, 413, "too_large"),
        ({"max_entrants": 2}, 409, "conflict"),
    ]:
        path = hall.open("house:eager", "house:random", **terms)
        problem(hall.organiser.post(f"{path}/entries", json={"bot": "house:tactician"}), status, code)
        assert hall.get(path)["entrant_count"] == 2


def test_a_person_has_a_quota_of_live_tournaments(hall, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_TOURNAMENTS", 1)
    path = hall.open()
    problem(hall.organiser.post("/tournaments", json=CUP), 429, "rate_limited")
    hall.organiser.ok("POST", f"{path}/cancel")
    hall.open()


def test_every_view_of_a_tournament_works_before_it_has_entrants(hall):
    for format in ("round_robin", "swiss", "knockout", "duel"):
        path = hall.open(format=format)
        for view in ("standings", "cross-table", "pairings", "bracket", "duel", "entries"):
            assert hall.api.all(f"{path}/{view}") == []
        assert hall.api.get(f"{path}/standings?format=csv").text.startswith("rank,player,")


def test_a_bot_enters_and_withdraws_as_me(hall):
    (bot,), path = hall.bots("rex"), hall.open()
    assert bot.ok("POST", f"{path}/entries", {"bot": "me"})["bot"] == "rex"
    assert hall.get(path)["entrants"] == ["rex"]
    bot.ok("DELETE", f"{path}/entries/ME")
    assert hall.get(path)["entrants"] == []
