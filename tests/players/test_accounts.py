import pytest

from common import limits
from players.models import Key, Player
from tests.support.clients import PASSWORD, Api, problem
from workflows import accounts


def sign_up(api, name, password=PASSWORD):
    return api.post("/users", json={"name": name, "password": password})


def log_in(api, name, password=PASSWORD):
    return api.post("/keys", json={"name": name, "password": password})


def test_a_key_is_shown_once_and_stored_hashed(ada):
    assert ada.ok("GET", "/me")["name"] == "ada"
    assert ada.key not in str(Key.objects.values().get())
    assert ada.key not in ada.get("/keys").text


@pytest.mark.parametrize("name", ["a", "-ada", "a" * 33, "ada lovelace", "åda", "house:eager", "ME", "Open", "house"])
def test_a_bad_or_reserved_name_is_refused(api, name):
    assert list(problem(sign_up(api, name), 400, "invalid")["errors"]) == ["name"]
    assert not Player.objects.exists()


def test_people_and_bots_share_names_whatever_the_case(api, ada):
    ada.new_bot("Zed")
    problem(sign_up(api, "ADA"), 409, "conflict")
    problem(sign_up(api, " zed "), 409, "conflict")
    problem(ada.post("/bots", json={"name": "Ada"}), 409, "conflict")


@pytest.mark.parametrize("password", ["short", "password123"])
def test_a_weak_password_is_refused(api, password):
    assert list(problem(sign_up(api, "ada", password), 400, "invalid")["errors"]) == ["password"]


def test_the_operator_can_close_sign_up(api, settings):
    settings.SIGN_UP = False
    problem(sign_up(api, "ada"), 403, "forbidden")


def test_a_password_gets_a_new_key_and_a_revoked_one_stops_working(api, ada):
    problem(log_in(api, "ada", "not the password"), 401, "not_authenticated")
    second = Api(key=log_in(api, " ADA ").json()["key"])
    first_id = second.all("/keys")[0]["id"]
    second.ok("DELETE", f"/keys/{first_id}")
    problem(ada.get("/me"), 401, "not_authenticated")
    assert log_in(ada, "ada").status_code == 201
    assert second.ok("GET", "/me")["name"] == "ada"


def test_wrong_passwords_lock_the_guesser_out_for_a_while(api, ada, bob, time):
    for attempt in range(limits.WRONG_PASSWORDS.most):
        log_in(api, "ada" if attempt % 2 else "ADA", "guess")
    locked = log_in(api, "ada")
    problem(locked, 429, "rate_limited")
    assert int(locked.headers["retry-after"]) == limits.WRONG_PASSWORDS.seconds
    assert log_in(api, "bob").status_code == 201
    time.passes(limits.WRONG_PASSWORDS.seconds + 1)
    assert log_in(api, "ada").status_code == 201


def test_deleting_an_account_leaves_results_under_a_placeholder(api, ada, bob):
    bot = ada.new_bot("zed")
    match = ada.new_match("me", "bob")
    bob.ok("POST", f"/matches/{match['id']}/join")
    ada.ok("DELETE", "/me")

    after = bob.match(match)
    assert (after["result"]["ranks"], after["result"]["ending"]) == ([2, 1], "resigned")
    assert after["seats"][0]["player"].startswith("deleted:")
    assert not Player.objects.filter(handle="ada").exists()
    problem(ada.get("/me"), 401, "not_authenticated")
    problem(bot.get("/me"), 401, "not_authenticated")
    problem(log_in(api, "ada"), 401, "not_authenticated")
    problem(sign_up(api, "Ada"), 409, "conflict")


def test_suspension_stops_a_person_and_their_bots_until_it_is_lifted(ada):
    bot = ada.new_bot("zed")
    accounts.suspend(Player.objects.get(name="ada"))
    problem(ada.get("/me"), 403, "forbidden")
    problem(bot.get("/me"), 403, "forbidden")
    accounts.reinstate(Player.objects.get(name="ada"))
    assert bot.ok("GET", "/me")["owner"] == "ada"
