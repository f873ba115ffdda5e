"""Private matches, and the creator's metadata."""

from common import limits
from tests.support.clients import problem


def ids(client, **filters):
    return [match["id"] for match in client.all("/matches", **filters)]


def test_an_outsider_cannot_tell_a_private_match_from_none(api, ada, bob):
    match = ada.new_match("me", "house:eager", private=True)
    hidden, absent = bob.get(f"/matches/{match['id']}"), bob.get("/matches/000000000000")
    assert hidden.text.replace(match["id"], "000000000000") == absent.text
    move = {"match": match["id"], "turn": 0, "action": "draw"}
    assert bob.ok("POST", "/play", {"moves": [move]})["results"][0]["code"] == "not_found"
    ada.ok("POST", f"/matches/{match['id']}/resign")
    assert bob.ok("POST", "/play", {"seen": {match["id"]: 0}})["ended"] == []


def test_a_private_match_is_listed_only_to_those_with_a_part_in_it(api, ada, bob, staff):
    match = ada.new_match("me", "bob", "house:eager", private=True)["id"]
    assert ids(ada) == ids(staff) == []
    assert ids(ada, player="me") == ids(bob, player="me") == ids(staff, player="ada") == [match]
    for outsider in (api, api.sign_up("cyd")):
        assert ids(outsider, player="ada") == ids(outsider, player="house:eager") == []


def test_the_token_lets_one_watch_and_join(api, ada, bob):
    match = ada.new_match("me", "open", private=True)
    path, token = f"/matches/{match['id']}", match["invite_token"]
    problem(api.get(path, params={"token": "wröng"}), 404, "not_found")
    problem(bob.post(f"{path}/join"), 404, "not_found")
    assert api.match(match, token=token)["private"]
    assert bob.ok("POST", f"{path}/join", {"token": token})["status"] == "active"
    assert api.match(match, token=token)["view"]["hand"] is None
    bob.ok("POST", f"{path}/resign")
    assert api.log(match, token=token) == api.ok("GET", f"{path}/export", token=token)["log"]


def test_the_token_may_come_in_a_cookie(api, ada):
    match = ada.new_match("me", "house:eager", private=True)
    ada.ok("POST", f"/matches/{match['id']}/resign")
    for path in (f"/matches/{match['id']}{route}" for route in ("", "/log", "/export")):
        assert api.get(path, headers={"Cookie": f"invite={match['invite_token']}"}).status_code == 200
        problem(api.get(path, headers={"Cookie": "invite=wrong"}), 404, "not_found")


def test_a_private_match_is_never_rated(ada):
    body = {"game": "flip", "seats": ["me", "house:eager"], "private": True, "rated": True}
    assert list(problem(ada.post("/matches", json=body), 400, "invalid")["errors"]) == ["private"]


def test_metadata_is_shown_to_the_creator_alone(api, ada, bob):
    metadata = {"channel": "#kitchen", "seen": [1, 2.5, None]}
    match = ada.new_match("me", "bob", metadata=metadata)
    assert bob.ok("POST", f"/matches/{match['id']}/join")["metadata"] is None
    assert ada.ok("POST", f"/matches/{match['id']}/resign")["metadata"] == metadata
    assert ada.all("/matches")[0]["metadata"] == metadata
    assert "kitchen" not in api.get("/matches").text + ada.get(f"/matches/{match['id']}/export").text


def test_metadata_is_a_small_object(ada):
    for metadata in (["a"], "a", {"a": "x" * limits.METADATA_BYTES}):
        body = {"game": "flip", "seats": ["me", "open"], "metadata": metadata}
        assert list(problem(ada.post("/matches", json=body), 400, "invalid")["errors"]) == ["metadata"]
