"""An app's guests: it seats them, moves for them, and sees their hands and no others."""

import pytest

from common import limits
from games import audit, topics
from games.models import Match
from players.models import Player
from tests.support.clients import Api, problem
from workflows import accounts


def new_guest(owner, display_name=None):
    made = owner.ok("POST", "/guests", {"display_name": display_name})
    return Api(None, made["name"], made["key"])


@pytest.fixture
def guests(ada):
    return [new_guest(ada, name) for name in ("Mo", "Lu")]


def play(owner, **body):
    return owner.ok("POST", "/play", {"as": "guests", **body})


def test_one_loop_plays_all_the_guests_tables_to_their_ends(ada, guests):
    names = [guest.name for guest in guests]
    tables = [
        ada.new_match(*names, options={"max_moves": 30}, metadata={"room": 1}),
        ada.new_match(names[0], "house:eager", options={"max_moves": 30}, metadata={"room": 2}),
        ada.new_match(*names, game="flip", options={"max_moves": 30, "pace": "beats"}, metadata={"room": 3}),
    ]
    seen, moves, ended = {table["id"]: 0 for table in tables}, [], []
    while seen:
        reply = play(ada, moves=moves, seen=seen)
        assert all(result["player"] in names for result in reply["results"])
        assert reply["turns"] or reply["ended"]
        moves = []
        for turn in reply["turns"]:
            assert turn["seats"][turn["you"]["seat"]]["player"] == turn["player"]
            seen[turn["id"]], you = turn["seq"], turn["you"]
            if you["seat"] in turn["to_act"]:
                moves.append(
                    {"match": turn["id"], "player": turn["player"], "turn": you["turn"], "action": you["legal"][-1]}
                )
        for over in reply["ended"]:
            ended.append((over["metadata"]["room"], over["player"]))
            seen.pop(over["id"], None)
    assert sorted(ended) == sorted([(1, names[0]), (1, names[1]), (2, names[0]), (3, names[0]), (3, names[1])])
    assert list(audit.problems()) == []


def test_an_app_sees_the_hands_of_its_own_guests_and_no_others(ada, bob, guests):
    mine, theirs = guests[0], new_guest(bob)
    match = ada.new_match(mine.name, theirs.name)
    assert match["status"] == "waiting"
    bob.ok("POST", f"/matches/{match['id']}/join", {"player": theirs.name})
    assert ada.match(match)["view"]["hand"] is None
    assert ada.match(match, player=mine.name.upper())["view"] == mine.match(match)["view"]
    assert ada.log(match, player=mine.name) == mine.log(match) != ada.log(match)
    for client, name in ((ada, theirs.name), (ada, "bob"), (guests[1], mine.name)):
        problem(client.get(f"/matches/{match['id']}", params={"player": name}), 404, "not_found")
        move = {"turn": 0, "action": "draw", "player": name}
        problem(client.post(f"/matches/{match['id']}/moves", json=move), 403, "forbidden")
    told = {client.name: {turn["player"] for turn in play(client)["turns"]} for client in (ada, bob)}
    assert told in ({"ada": {mine.name}, "bob": set()}, {"ada": set(), "bob": {theirs.name}})


def test_a_move_for_guests_names_its_guest(ada):
    body = {"as": "guests", "moves": [{"match": "x", "turn": 0, "action": "draw"}]}
    assert list(problem(ada.post("/play", json=body), 400, "invalid")["errors"]) == ["moves.0.player"]


def test_a_guests_turn_wakes_its_app(ada, guests):
    ada.new_match(guests[0].name, guests[1].name)
    assert topics.of_guests(Player.objects.get(name="ada").pk) in topics.news_of(Match.objects.get())


def test_a_guest_is_unrated_and_owns_nothing(ada, guests):
    body = {"game": "flip", "seats": [guests[0].name, "house:eager"], "rated": True}
    problem(ada.post("/matches", json=body), 400, "invalid")
    problem(guests[0].post("/guests"), 403, "forbidden")
    problem(guests[0].post("/bots", json={"name": "zed"}), 403, "forbidden")
    assert ada.all("/bots") == []


def test_a_guests_own_key_does_not_open_the_apps_other_private_tables(ada, guests):
    match = ada.new_match("open", "open", private=True)
    problem(guests[0].post(f"/matches/{match['id']}/join"), 404, "not_found")
    assert ada.ok("POST", f"/matches/{match['id']}/join", {"player": guests[0].name})["you"]["seat"] == 0
    assert guests[0].match(match)["seats"][0]["display_name"] == "Mo"


@pytest.mark.parametrize("with_its_owner", [False, True])
def test_a_removed_guest_resigns_and_loses_its_key_and_display_name(api, ada, guests, with_its_owner):
    match = ada.new_match(guests[0].name, "house:eager")
    ada.ok("DELETE", "/me" if with_its_owner else f"/guests/{guests[0].name}")
    over = api.match(match)
    assert (over["result"]["ending"], over["seats"][0]["display_name"]) == ("resigned", None)
    problem(guests[0].get("/me"), 401, "not_authenticated")
    assert guests[1].get("/me").status_code == (401 if with_its_owner else 200)


def test_guests_are_suspended_and_reinstated_with_their_owner(api, ada, guests):
    match, owner = ada.new_match(guests[0].name, "house:eager"), Player.objects.get(name="ada")
    accounts.suspend(owner)
    problem(guests[1].get("/me"), 403, "forbidden")
    assert api.match(match)["status"] == "finished"
    accounts.reinstate(owner)
    assert guests[1].ok("GET", "/me")["name"] == guests[1].name


def test_guests_and_their_matches_have_quotas_of_their_own(ada, guests, monkeypatch):
    for name, most in (("GUESTS_PER_PERSON", 2), ("OPEN_GUEST_MATCHES", 2), ("OPEN_MATCHES", 1)):
        monkeypatch.setattr(limits, name, most)
    problem(ada.post("/guests"), 413, "too_large")
    for guest in guests:
        ada.new_match(guest.name, "open")
    problem(ada.post("/matches", json={"game": "flip", "seats": [guests[0].name, "open"]}), 429, "rate_limited")
    assert ada.new_match("me", "open")["status"] == "waiting"
    ada.ok("DELETE", f"/guests/{guests[0].name}")
    assert [guest["display_name"] for guest in ada.all("/guests")] == ["Lu"]
    assert ada.post("/guests").status_code == 201


@pytest.mark.parametrize("route", ["resign", "decline"])
def test_a_misspelt_player_field_never_acts_for_the_caller(ada, route):
    match = ada.new_match("me", "house:eager")
    refused = ada.post(f"/matches/{match['id']}/{route}", json={"Player": "mo"})
    assert refused.status_code == 400
    assert ada.match(match)["status"] == "active"


def test_an_app_finds_its_guest_by_its_own_id_which_no_one_else_sees(api, ada, bob):
    made = ada.post("/guests", json={"display_name": "Mo", "external_id": 123456789012345678})
    again = ada.post("/guests", json={"display_name": "Other", "external_id": "123456789012345678"})
    assert (made.status_code, again.status_code) == (201, 200)
    guest = again.json()
    assert made.json() == guest | {"key": made.json()["key"]}
    other = ada.ok("POST", "/guests")["name"]
    assert ada.all("/guests", external_id=guest["external_id"]) == [guest]
    problem(ada.patch(f"/guests/{other}", json={"external_id": guest["external_id"]}), 409, "conflict")
    assert bob.ok("POST", "/guests", {"external_id": guest["external_id"]})["name"] != guest["name"]
    match = ada.new_match(guest["name"], "house:eager")
    assert (
        guest["external_id"] not in api.get(f"/matches/{match['id']}").text + api.get(f"/players/{guest['name']}").text
    )
    ada.delete(f"/guests/{guest['name']}")
    assert ada.ok("POST", "/guests", {"external_id": guest["external_id"]})["name"] != guest["name"]


def test_a_guest_is_renamed_at_its_tables_and_given_a_new_key(api, ada, guests):
    mo = guests[0]
    match = ada.new_match(mo.name, "house:eager")
    ada.ok("PATCH", f"/guests/{mo.name}", {"external_id": "7"})
    assert ada.ok("PATCH", f"/guests/{mo.name}", {"display_name": " Maud "})["external_id"] == "7"
    assert api.match(match)["seats"][0]["display_name"] == "Maud"
    key = ada.ok("POST", f"/guests/{mo.name}/key")["key"]
    assert (mo.get("/me").status_code, Api(None, mo.name, key).ok("GET", "/me")["name"]) == (401, mo.name)
