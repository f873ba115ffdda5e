import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cardhall.verify import verify
from tests.support.clients import problem


@pytest.mark.parametrize("game", ["uno-flip", "uno-power-grab", "flip"])
def test_a_whole_match_against_the_house_exports_and_verifies(api, ada, game):
    options = {"pace": "beats"} if game == "flip" else {"target_score": 1}
    match = ada.new_match("me", "house:eager", game=game, options=options, seed="02" * 32)
    problem(api.get(f"/matches/{match['id']}/export"), 409, "conflict")
    match = ada.play_out(match)
    export = api.ok("GET", f"/matches/{match['id']}/export")
    assert (export["format"], export["result"]["ending"]) == (1, "won")
    assert export["log"] == api.log(match, limit=7)
    assert verify(export).result.ranks == match["result"]["ranks"]


def test_a_move_sent_again_is_not_made_again(duel):
    mover = duel.mover
    first = duel.post(mover, 0, "draw").json()
    assert duel.post(mover, 0, "  DRAW ").json()["seq"] == first["seq"]
    mover.ok("POST", f"/matches/{duel.id}/resign")
    assert duel.post(mover, 0, "draw").json()["status"] == "finished"
    problem(duel.post(mover, 1, "pass"), 409, "not_active")


def test_a_blank_action_is_refused_as_an_empty_one_is(duel):
    empty, blank = (duel.post(duel.mover, 0, action) for action in ("", "  "))
    assert (blank.status_code, blank.json()) == (400, empty.json())


def test_any_other_wrong_turn_is_stale(duel):
    mover = duel.mover
    problem(duel.post(mover, 1, "draw"), 409, "stale_turn")
    duel.post(mover, 0, "draw")
    problem(duel.post(mover, 0, "pass"), 409, "stale_turn")


def test_an_illegal_action_lists_the_legal_ones_and_changes_nothing(duel, time):
    before = duel.seen_by(duel.mover)
    assert problem(duel.post(duel.mover, 0, "pass"), 422, "illegal_action")["legal"] == before["you"]["legal"]
    assert problem(duel.post(duel.other, 0, "draw"), 422, "illegal_action")["legal"] == []
    assert duel.seen_by(duel.mover) == before


def test_with_two_seats_resigning_ends_the_match(duel, ada, bob):
    result = ada.ok("POST", f"/matches/{duel.id}/resign")["result"]
    assert (result["ranks"], result["ending"]) == ([2, 1], "resigned")
    assert ada.ok("POST", f"/matches/{duel.id}/resign")["seq"] == 2
    problem(bob.post(f"/matches/{duel.id}/resign"), 409, "not_active")


def test_with_more_seats_the_house_plays_on_and_the_leaver_ranks_last(api, ada, tasks):
    match = ada.new_match("me", "house:random", "house:eager", options={"target_score": 1})
    left = ada.ok("POST", f"/matches/{match['id']}/resign")
    assert (left["status"], left["you"]["legal"], left["seats"][0]["left"]) == ("active", [], "resign")
    problem(ada.post(f"/matches/{match['id']}/moves", json={"turn": 0, "action": "draw"}), 409, "not_active")
    tasks.run()
    export = api.ok("GET", f"/matches/{match['id']}/export")
    assert (export["result"]["ranks"][0], export["result"]["ending"]) == (3, "won")
    assert verify(export).left == [0]


def queries_in(call):
    with CaptureQueriesContext(connection) as captured:
        call()
    return [query["sql"] for query in captured if not query["sql"].startswith(("BEGIN", "COMMIT"))]


def test_the_hot_routes_take_a_fixed_few_queries(ada, time):
    matches = [ada.new_match("me", "house:eager", seed="01" * 32) for _ in range(6)]
    ada.ok("POST", "/play")
    single, *others = matches
    moves = [{"match": match["id"], "turn": 0, "action": "draw"} for match in others]
    batch = {"moves": moves, "seen": {match["id"]: match["seq"] for match in others}, "limit": 5}
    assert len(queries_in(lambda: ada.match(single))) == 2  # key, match
    assert len(queries_in(lambda: ada.all("/matches", player="me"))) == 2
    assert len(queries_in(lambda: ada.move(single, "draw"))) == 4  # key, lock, save, log
    ada.ok("POST", f"/matches/{single['id']}/resign")
    assert len(queries_in(lambda: ada.ok("POST", "/play", batch))) == 7  # and then its seats, matches and logs
    assert len(queries_in(lambda: ada.ok("POST", "/play", {"seen": batch["seen"]}))) == 4  # key, seats, matches, logs
