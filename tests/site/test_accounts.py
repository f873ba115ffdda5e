import pytest

from common import limits
from players.models import Player
from tests.support.clients import PASSWORD

NEW_PASSWORD = "nine calm herons"


def test_signing_up_logs_in_and_logging_out_needs_a_post(visit):
    visitor = visit()
    visitor.submit("/signup", name=" Grace ", password=PASSWORD)
    assert visitor.name == "Grace"
    assert visitor.get("/logout").status_code == 405
    visitor.submit("/logout")
    assert visitor.name is None


@pytest.mark.parametrize(
    ("name", "password", "why"),
    [("ADA", PASSWORD, "is taken"), ("<b>x</b>", PASSWORD, "Use 2 to 32 letters"), ("grace", "short", "too short")],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(ada, visit, name, password, why):
    page = visit().submit("/signup", name=name, password=password)
    assert why in page.text
    assert page.context["form"]["name"].value() == name
    assert "<b>x" not in page.text
    assert Player.objects.count() == 1


def test_closed_sign_up_admits_neither_members_nor_guests(visit, settings):
    settings.SIGN_UP = False
    assert "Sign-up is closed" in visit().submit("/signup", name="grace", password=PASSWORD).text
    assert "Sign-up is closed" in visit().submit("/play", game="flip").text
    assert not Player.objects.exists()


@pytest.mark.parametrize(
    ("onward", "landing"),
    [("/bots", "/bots"), ("https://example.com/", "/"), ("//example.com", "/"), ("/\\example.com", "/"), ("x", "/")],
)
def test_logging_in_leads_on_only_to_our_own_pages(ada, visit, onward, landing):
    page = visit().submit(f"/login?next={onward}", name="Ada", password=PASSWORD)
    assert page.redirect_chain == [(landing, 302)]


def test_wrong_passwords_lock_the_form(ada, visit):
    visitor = visit()
    assert "Wrong name or password" in visitor.submit("/login", name="ada", password="wrong").text
    for _ in range(limits.WRONG_PASSWORDS.most):
        visitor.submit("/login", name="ada", password="wrong")
    assert "wrong passwords in a row" in visitor.submit("/login", name="ada", password=PASSWORD).text
    assert visitor.name is None


def test_a_new_password_needs_the_old_one_and_logs_other_browsers_out(ada, visit):
    here, there = visit(ada), visit(ada)
    assert "not your password" in here.submit("/account", current="wrong", password=NEW_PASSWORD).text
    assert there.name == "ada"
    here.submit("/account", current=PASSWORD, password=NEW_PASSWORD)
    assert (here.name, there.name) == ("ada", None)
    there.submit("/login", name="ada", password=NEW_PASSWORD)
    assert there.name == "ada"


def test_deleting_an_account_needs_its_password_and_leaves_its_matches_readable(ada, visit):
    match, visitor = ada.new_match("me", "house:eager"), visit(ada)
    visitor.submit("/account/delete", current="wrong")
    assert visitor.name == "ada"
    visitor.submit("/account/delete", current=PASSWORD)
    assert visitor.name is None
    assert ada.get("/me").status_code == 401
    placeholder = visitor.get(f"/matches/{match['id']}").context["shown"]["seats"][0]["player"]
    assert placeholder.startswith("deleted:")
    assert match["id"] in visitor.read(f"/players/{placeholder}")


def test_a_guest_is_sent_to_log_in_for_a_members_pages(visit):
    guest = visit()
    guest.submit("/play", game="flip")
    for path in ("/account", "/account/delete", "/tournaments/new"):
        assert guest.get(path).url == f"/login?next={path}"
    guest.submit("/bots", name="robot")
    assert not Player.objects.filter(kind="bot").exists()
