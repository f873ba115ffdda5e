import hashlib

import pytest

from common import limits
from games import audit
from tests.support.clients import problem

DAY = 86_400


def act(client, match, verb, **body):
    return client.post(f"/matches/{match['id']}/{verb}", json=body)


def test_games_are_listed_with_defaults_and_house_bots(api):
    games = {game["slug"]: game for game in api.all("/games")}
    assert list(games) == ["uno-flip", "uno-power-grab", "flip", "uno"]
    house_rules = {
        "hand_size": 7,
        "stacking": "none",
        "draw_until_playable": False,
        "force_play": False,
        "jump_in": False,
    }
    assert games["uno-flip"]["options"] == {"target_score": 500, "reverse_skips": True, "max_moves": 5000} | house_rules
    assert games["flip"]["house_bots"] == [
        "house:random",
        "house:eager",
        "house:gambler",
        "house:hoarder",
        "house:spoiler",
        "house:tactician",
        "house:searcher",
        "house:master",
    ]


def test_the_seed_is_committed_to_at_the_start_and_told_at_the_end(ada):
    match = ada.new_match("me", "house:eager")
    assert (match["seed"], match["seed_given"], match["clock"]) == (
        None,
        False,
        {"move_seconds": 60, "bank_seconds": 120},
    )
    seed = act(ada, match, "resign").json()["seed"]
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest() == match["seed_hash"]


def test_a_given_seed_is_declared_to_those_who_would_join(ada, bob):
    assert bob.match(ada.new_match("me", "open", seed="AB" * 32))["seed_given"]


def test_a_person_is_invited_and_cards_are_dealt_when_all_sit(api, ada, bob):
    match = ada.new_match("me", "bob")
    assert (match["status"], match["view"], match["seq"]) == ("waiting", None, 0)
    assert [each["id"] for each in bob.all("/matches", player="me", status="waiting")] == [match["id"]]
    problem(act(ada, match, "moves", turn=0, action="draw"), 409, "not_active")
    problem(act(api.sign_up("cyd"), match, "join"), 409, "conflict")
    joined = act(bob, match, "join").json()
    assert (joined["status"], joined["you"]["seat"], joined["view"]["round"]) == ("active", 1, 1)
    assert act(bob, match, "join").json()["seq"] == joined["seq"]


def test_declining_or_cancelling_voids_a_waiting_match(ada, bob):
    assert act(bob, ada.new_match("me", "bob"), "decline").json()["void_reason"] == "declined"
    match = ada.new_match("open", "house:eager")
    problem(act(bob, match, "resign"), 403, "forbidden")
    assert act(ada, match, "resign").json()["status"] == "void"
    problem(act(bob, match, "join"), 409, "not_active")
    assert [entry["kind"] for entry in ada.log(match)] == ["void"]


def test_a_token_guards_open_seats(ada, bob):
    match = ada.new_match("me", "open", invite_only=True)
    assert match["invite_token"] not in bob.get(f"/matches/{match['id']}").text + bob.get("/matches").text
    problem(act(bob, match, "join"), 403, "forbidden")
    problem(act(bob, match, "join", token="wröng"), 403, "forbidden")
    assert act(bob, match, "join", token=match["invite_token"]).json()["status"] == "active"


def test_an_outage_takes_nothing_from_the_day_that_a_match_waits(ada, bob, time, tasks):
    ada.new_match("me", "house:eager")
    time.passes_while_down(5 * DAY)
    match = ada.new_match("open", "me", "open")
    for action in ("join", "leave"):
        bob.ok("POST", f"/matches/{match['id']}/{action}")
    time.passes(DAY / 2)
    time.passes_while_down(2 * DAY)
    tasks.tick()
    assert ada.match(match)["status"] == "waiting"
    time.passes(DAY / 2 - 60)
    assert ada.match(match)["status"] == "waiting"
    time.passes(120)
    assert ada.match(match)["void_reason"] == "expired"


def test_a_match_that_waits_a_day_is_void(ada, time, tasks):
    match = ada.new_match("me", "open")
    time.passes(DAY - 1)
    assert ada.match(match)["status"] == "waiting"
    time.passes(1)
    tasks.tick()
    assert ada.all("/matches")[0]["void_reason"] == "expired"


def test_a_strangers_bot_sits_if_it_accepts_anyone_is_online_and_has_room(ada, bob, time):
    def challenge():
        return ada.post("/matches", json={"game": "uno-flip", "seats": ["me", "zed"]})

    bot = bob.new_bot("zed", max_matches=1)
    assert "only from its owner" in problem(challenge(), 409, "conflict")["detail"]
    bob.ok("PATCH", "/bots/zed", {"accepts": "anyone"})
    bot.ok("POST", "/play")
    time.passes(13)
    assert "offline" in problem(challenge(), 409, "conflict")["detail"]
    bot.ok("POST", "/play")
    time.passes(9)
    assert challenge().json()["status"] == "active"
    assert "all that it takes" in problem(challenge(), 409, "conflict")["detail"]
    assert bob.new_match("me", "zed")["status"] == "active"


@pytest.mark.parametrize(
    ("terms", "field"),
    [
        ({"clock": None}, "clock"),
        ({"clock": {"move_seconds": 0.5}}, "clock"),
        ({"clock": {"bank_seconds": 9}}, "clock"),
        ({"options": {"target_score": 1}}, "options"),
        ({"game": "flip", "options": {"pace": "live"}}, "options"),
        ({"seed": "00" * 32}, "seed"),
        ({"seats": ["me", "zed"]}, "seats"),
        ({"seats": ["me", "house:eager", "house:eager"]}, "seats"),
    ],
)
def test_a_rated_match_has_standard_terms(ada, terms, field):
    ada.new_bot("zed")
    body = {"game": "uno-flip", "seats": ["me", "house:eager"], "rated": True, **terms}
    assert list(problem(ada.post("/matches", json=body), 400, "invalid")["errors"]) == [field]


def test_the_server_draws_the_seats_of_a_rated_match(ada):
    matches = [ada.new_match("me", "house:eager", game="flip", rated=True) for _ in range(30)]
    assert {match["you"]["seat"] for match in matches} == {0, 1}
    assert {match["options"]["pace"] for match in matches} == {"beats"}


def test_an_owners_bot_cannot_join_the_owners_rated_match(ada):
    problem(act(ada.new_bot("zed"), ada.new_match("me", "open", rated=True), "join"), 409, "conflict")


def test_two_owners_have_a_daily_quota_of_rated_matches(ada, bob, time, monkeypatch):
    monkeypatch.setattr(limits, "RATED_MATCHES_PER_DAY", 1)
    act(bob, ada.new_match("me", "bob", rated=True), "join")
    waiting = ada.new_bot("zed").new_match("me", "open", rated=True)
    problem(act(bob.new_bot("yam"), waiting, "join"), 429, "rate_limited")
    problem(bob.post("/matches", json={"game": "flip", "seats": ["me", "ada"], "rated": True}), 429, "rate_limited")
    assert bob.new_match("me", "ada")["status"] == "waiting"
    time.passes(DAY + 1)
    assert bob.new_match("me", "ada", rated=True)["rated"]


def test_open_matches_are_limited(ada, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_MATCHES", 1)
    match = ada.new_match("open", "open")
    problem(ada.post("/matches", json={"game": "flip", "seats": ["me", "open"]}), 429, "rate_limited")
    act(ada, match, "resign")
    assert ada.new_match("me", "open")["status"] == "waiting"


def test_an_idempotency_key_creates_once_for_a_day_and_for_that_player(ada, bob, time):
    def create(client, game="flip"):
        return client.post("/matches", json={"game": game, "seats": ["me", "open"]}, headers={"Idempotency-Key": "k"})

    first = create(ada).json()["id"]
    assert (create(ada).status_code, create(ada).json()["id"]) == (201, first)
    problem(create(ada, "uno-flip"), 409, "conflict")
    assert create(bob).json()["id"] != first
    time.passes(DAY + 1)
    assert create(ada).json()["id"] != first


@pytest.mark.parametrize("filters", [{}, {"player": "house:eager"}, {"player": "ADA", "game": "uno-flip"}])
def test_lists_page_newest_first_with_each_match_once(ada, time, filters):
    made = []
    for count in range(7):
        time.passes(count % 2)
        made.append(ada.new_match("me", "house:eager", "house:eager"))
    newest_first = sorted(made, key=lambda match: (match["created_at"], match["id"]), reverse=True)
    assert [match["id"] for match in ada.all("/matches", limit=2, **filters)] == [match["id"] for match in newest_first]
    assert ada.all("/matches", status="void", **filters) == []


def test_a_friend_gives_up_a_seat_and_the_table_goes_on_waiting(api, ada, bob):
    match, cyd = ada.new_match("me", "open", "open"), api.sign_up("cyd")
    act(bob, match, "join")
    left = act(bob, match, "leave").json()
    assert (left["status"], left["you"], left["seats"][1]["player"]) == ("waiting", None, None)
    assert bob.all("/matches", player="me") == []
    assert act(cyd, match, "join").json()["you"]["seat"] == 1
    assert list(audit.problems()) == []


def test_the_host_starts_with_whoever_came(api, ada, bob):
    api.sign_up("cyd")
    match = ada.new_match("me", "cyd", "open", "open")
    assert "needs 2 players" in problem(act(ada, match, "start"), 409, "conflict")["detail"]
    act(bob, match, "join")
    problem(act(bob, match, "start"), 403, "forbidden")
    started = act(ada, match, "start").json()
    assert (started["status"], [seat["player"] for seat in started["seats"]]) == ("active", ["ada", "bob"])
    assert act(ada, match, "start").json()["seq"] == started["seq"]
    assert bob.match(match)["you"]["seat"] == 1
    assert api.all("/matches", player="cyd") == []
    assert "resign" in problem(act(bob, match, "leave"), 409, "conflict")["detail"]
    assert list(audit.problems()) == []


def test_the_creator_fills_open_seats_with_house_bots_and_the_last_one_deals(ada, bob):
    path = f"/matches/{ada.new_match('me', 'open', 'bob', 'open')['id']}"
    for _ in range(2):
        seats = ada.ok("POST", f"{path}/fill", {"bot": "Tactician", "seat": 3})["seats"]
        assert [seat["player"] for seat in seats] == ["ada", None, "bob", "house:tactician"]
    problem(ada.post(f"{path}/fill", json={"bot": "house:eager", "seat": 2}), 409, "conflict")
    for wrong in ({"bot": "bob"}, {"bot": "house:eager", "seat": 4}):
        problem(ada.post(f"{path}/fill", json=wrong), 400, "invalid")
    bob.ok("POST", f"{path}/join")
    assert ada.ok("POST", f"{path}/fill", {"bot": "house:eager"})["status"] == "active"
    problem(ada.post(f"{path}/fill", json={"bot": "house:eager"}), 409, "conflict")


def test_filling_a_seat_gets_round_no_rule_of_rated_play(ada):
    rated = ada.new_match("me", "house:eager", "open", rated=True)
    problem(ada.post(f"/matches/{rated['id']}/fill", json={"bot": "house:eager"}), 409, "conflict")
    queued = ada.ok("POST", "/queue", {"game": "uno", "rated": True})
    problem(ada.post(f"/matches/{queued['id']}/fill", json={"bot": "house:random"}), 403, "forbidden")
