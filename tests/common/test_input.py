import json

import pytest
from django.db import OperationalError

from common import limits
from common.api.json import read_object
from common.errors import Invalid
from games.models import Match
from players.services import keys
from tests.support.clients import problem

MATCH = json.dumps({"game": "uno-flip", "seats": ["me", "house:eager"]})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("content_type", ["application/x-www-form-urlencoded", "text/plain", ""])
def test_json_is_read_whatever_its_encoding_and_content_type(ada, encoding, content_type):
    body = f"{MATCH}\r\n".encode(encoding)
    assert ada.post("/matches/", content=body, headers={"content-type": content_type}).status_code == 201


def test_names_and_games_are_read_as_typed_and_answered_canonically(ada):
    match = ada.new_match(" ME ", "House: Eager", game="UNO Flip")
    assert (match["game"], [seat["player"] for seat in match["seats"]]) == ("uno-flip", ["ada", "house:eager"])
    assert ada.ok("GET", f"/matches/{match['id'].upper()}/")["id"] == match["id"]


@pytest.mark.parametrize(
    ("body", "field"),
    [
        (b"{", "body"),
        (b"[]", "body"),
        (b"\xff\xff\xff", "body"),
        (b"game=uno-flip", "body"),
        (b'{"game": "uno-flip\\u0000"}', "body"),
        (b'{"a\\u0000": 1}', "body"),
        (b'{"game": "\\ud800"}', "body"),
        (b'{"house_delay": NaN}', "body"),
        (b'{"house_delay": 1e999}', "body"),
        (b"", "game"),
        ({"game": "chess"}, "game"),
        ({"house_delay": "nan"}, "house_delay"),
        ({"house_delay": 10**30}, "house_delay"),
        ({"seets": []}, "seets"),
        ({"seats": ["me"]}, "seats"),
        ({"seats": ["me", None]}, "seats.1"),
        ({"seats": ["me", "nobody"]}, "seats.1"),
        ({"seats": ["me", "house:nobody"]}, "seats.1"),
        ({"seats": ["me", "ada"]}, "seats.1"),
        ({"options": {"target": 1}}, "options.target"),
        ({"options": {"target_score": 0}}, "options.target_score"),
        ({"options": {"max_moves": 10**30}}, "options.max_moves"),
        ({"options": {"reverse_skips": []}}, "options.reverse_skips"),
        ({"clock": {"move_seconds": -1}}, "clock.move_seconds"),
        ({"clock": {"seconds": 1}}, "clock.seconds"),
        ({"clock": 5}, "clock"),
        ({"seed": "abc"}, "seed"),
    ],
)
def test_bad_input_names_its_field_and_changes_nothing(ada, body, field):
    if isinstance(body, dict):
        body = json.dumps({**json.loads(MATCH), **body})
    assert field in problem(ada.post("/matches", content=body), 400, "invalid")["errors"]
    assert not Match.objects.exists()


@pytest.mark.parametrize(
    "path", ["/matches/a%00b", "/matches?player=%00", "/matches?cursor=abc", "/matches?limit=0", "/matches?stat=active"]
)
def test_a_bad_address_is_a_400(api, path):
    problem(api.get(path), 400, "invalid")


@pytest.mark.parametrize("depth", [limits.JSON_DEPTH + 1, 50_000])
def test_deep_json_is_refused_with_the_limit(ada, depth):
    body = '{"a":' + "[" * (depth - 1) + "]" * (depth - 1) + "}"
    assert str(limits.JSON_DEPTH) in problem(ada.post("/matches", content=body), 413, "too_large")["detail"]


def test_json_may_be_as_deep_as_the_limit_and_may_spell_out_an_escape():
    body = '{"a":' * limits.JSON_DEPTH + json.dumps("\\u0000") + "}" * limits.JSON_DEPTH
    assert read_object(body.encode()) == json.loads(body)
    with pytest.raises(Invalid):
        read_object(json.dumps({"a": "\\\0"}).encode())


def test_a_big_body_is_refused_with_the_limit(ada):
    body = MATCH + " " * limits.BODY_BYTES
    assert str(limits.BODY_BYTES) in problem(ada.post("/matches", content=body), 413, "too_large")["detail"]


def test_every_refusal_has_the_one_shape(api, ada):
    problem(api.get("/nowhere"), 404, "not_found")
    problem(api.get("/matches/nothing"), 404, "not_found")
    problem(ada.put("/matches"), 405, "method_not_allowed")
    problem(ada.delete(f"/keys/{10**30}"), 404, "not_found")
    assert api.get("/me").headers["www-authenticate"] == "Bearer"
    problem(api.get("/games", headers={"authorization": "Bearer wrong"}), 401, "not_authenticated")


def test_a_database_that_is_away_is_a_503(ada, monkeypatch):
    def away(_):
        raise OperationalError("connection refused")

    monkeypatch.setattr(keys, "holder", away)
    response = ada.get("/me")
    problem(response, 503, "busy")
    assert response.headers["retry-after"] == "1"


def test_cors_is_open_to_keys_but_not_to_cookies(api):
    asked = {"origin": "https://bot.example", "access-control-request-method": "POST"}
    headers = api.options("/play", headers=asked).headers
    assert headers["access-control-allow-origin"] == "*"
    assert "authorization" in headers["access-control-allow-headers"]
    assert "access-control-allow-credentials" not in headers
