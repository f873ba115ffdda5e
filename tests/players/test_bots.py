import pytest

from common import limits
from tests.support.clients import Api, problem


def test_a_bot_has_defaults_that_its_owner_can_change(ada):
    ada.new_bot("zed")
    assert ada.ok("GET", "/bots/ZED").items() >= {"max_matches": 8, "accepts": "owner", "webhook_url": None}.items()
    ada.ok("PATCH", "/bots/zed", {"version": " 2  beta ", "accepts": "Anyone", "max_matches": 3})
    assert ada.all("/bots")[0].items() >= {"version": "2 beta", "accepts": "anyone", "max_matches": 3}.items()


def test_a_new_key_replaces_the_old(ada):
    bot = ada.new_bot("zed")
    rotated = Api(key=ada.ok("POST", "/bots/zed/key")["key"])
    problem(bot.get("/me"), 401, "not_authenticated")
    assert rotated.ok("GET", "/me")["name"] == "zed"


def test_retiring_resigns_its_matches_and_keeps_its_name(ada):
    bot = ada.new_bot("zed")
    match = bot.new_match("me", "house:eager")
    ada.ok("DELETE", "/bots/zed")
    after = ada.match(match)
    assert (after["seats"][0]["player"], after["result"]["ending"]) == ("zed", "resigned")
    assert ada.all("/bots") == []
    problem(ada.post("/bots", json={"name": "zed"}), 409, "conflict")
    problem(ada.post("/bots/zed/key"), 409, "conflict")


def test_a_webhook_secret_is_told_only_when_the_address_is_set(ada):
    secret = ada.new_bot("zed", webhook_url="https://bot.example/hook").webhook_secret
    assert secret.startswith("whsec_")
    assert secret not in ada.get("/bots/zed").text + ada.get("/bots").text
    assert ada.ok("PATCH", "/bots/zed", {"webhook_url": "https://bot.example/2"})["webhook_secret"] == secret
    assert ada.ok("PATCH", "/bots/zed", {"webhook_url": None})["webhook_url"] is None
    assert ada.ok("PATCH", "/bots/zed", {"webhook_url": "https://bot.example/3"})["webhook_secret"] != secret


@pytest.mark.parametrize(
    "url",
    ["bot.example", "ftp://bot.example", "http://", "http://a:b@bot.example", "http://localhost/", "http://[::1]/"],
)
def test_a_bad_webhook_address_registers_nothing(ada, url):
    refused = problem(ada.post("/bots", json={"name": "zed", "webhook_url": url}), 400, "invalid")
    assert list(refused["errors"]) == ["webhook_url"]
    assert ada.all("/bots") == []


def test_a_person_has_a_quota_of_bots(ada, monkeypatch):
    monkeypatch.setattr(limits, "BOTS_PER_PERSON", 1)
    ada.new_bot("one")
    assert "1 bots" in problem(ada.post("/bots", json={"name": "two"}), 413, "too_large")["detail"]
    ada.ok("DELETE", "/bots/one")
    ada.new_bot("two")


def test_a_bot_reads_its_own_settings_and_incidents_as_me(ada):
    bot = ada.new_bot("zed")
    assert bot.ok("GET", "/bots/Me")["name"] == "zed"
    assert bot.all("/bots/me/incidents") == []
    problem(bot.post("/bots/me/key"), 403, "forbidden")
    problem(ada.get("/bots/me"), 404, "not_found")


def test_a_house_bot_is_no_ones_own_and_the_refusal_points_to_its_profile(ada):
    assert "/players/house:eager" in problem(ada.get("/bots/House:Eager"), 403, "forbidden")["detail"]
    problem(ada.delete("/bots/house:eager"), 403, "forbidden")
