import html
import re
from io import StringIO

import pytest
from django.core.management import call_command

from common import limits
from players.models import Player
from players.services import keys
from tests.support.clients import PASSWORD, Api
from workflows import accounts as workflows

NEW_PASSWORD = "nine calm herons"


def test_signing_up_logs_in_and_logging_out_needs_a_post(visit):
    visitor = visit()
    visitor.submit("/signup", username=" Grace ", password1=PASSWORD)
    assert visitor.name == "Grace"
    assert visitor.get("/logout").status_code == 405
    visitor.submit("/logout")
    assert visitor.name is None


@pytest.mark.parametrize(
    ("name", "password", "why"),
    [("ADA", NEW_PASSWORD, "is taken"), ("<b>x</b>", PASSWORD, "Use 2 to 32 letters"), ("grace", "short", "too short")],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(ada, visit, name, password, why):
    page = visit().submit("/signup", username=name, password1=password)
    assert why in page.text
    assert page.context["form"]["username"].value() == name
    assert "<b>x" not in page.text
    assert Player.objects.count() == 1


def test_closed_sign_up_admits_neither_members_nor_guests(visit, settings):
    settings.SIGN_UP = False
    assert "Sign-up is closed" in visit().submit("/signup", username="grace", password1=PASSWORD).text
    assert "Sign-up is closed" in visit().submit("/play", game="flip").text
    assert not Player.objects.exists()


@pytest.mark.parametrize(
    ("onward", "landing"),
    [("/bots", "/bots"), ("https://example.com/", "/"), ("//example.com", "/"), ("/\\example.com", "/"), ("x", "/")],
)
def test_logging_in_leads_on_only_to_our_own_pages(ada, visit, onward, landing):
    page = visit().submit(f"/login?next={onward}", login="Ada", password=PASSWORD)
    assert page.redirect_chain == [(landing, 302)]


def test_wrong_passwords_lock_the_form(ada, visit):
    visitor = visit()
    assert "Wrong name or password" in visitor.submit("/login", login="ada", password="wrong").text
    for _ in range(limits.WRONG_PASSWORDS.most):
        visitor.submit("/login", login="ada", password="wrong")
    assert "wrong passwords in a row" in visitor.submit("/login", login="ada", password=PASSWORD).text
    assert visitor.name is None


def test_a_new_password_needs_the_old_one_and_logs_other_browsers_out(ada, visit):
    here, there = visit(ada), visit(ada)
    assert "not your password" in here.submit("/account", current="wrong", password=NEW_PASSWORD).text
    assert there.name == "ada"
    here.submit("/account", current=PASSWORD, password=NEW_PASSWORD)
    assert (here.name, there.name) == ("ada", None)
    there.submit("/login", login="ada", password=NEW_PASSWORD)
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


def test_a_new_password_revokes_the_keys_that_are_not_kept(api, ada, visit):
    bot, visitor = ada.new_bot("robot"), visit(ada)

    def working():
        return [client.get("/me").is_success for client in (ada, bot)]

    visitor.submit("/account", current=PASSWORD, password=NEW_PASSWORD, keep_keys="on")
    assert working() == [True, True]
    assert "1 API key is revoked" in visitor.submit("/account", current=NEW_PASSWORD, password=PASSWORD).text
    assert working() == [False, True]
    visitor.submit("/account", current=PASSWORD, password=NEW_PASSWORD, revoke_bot_keys="on")
    assert working() == [False, False]


def test_a_person_lists_and_revokes_their_own_keys_and_their_bots(ada, bob, visit):
    bot, visitor = ada.new_bot("robot"), visit(ada)
    page = visitor.read("/account")
    assert [client.key[:9] in page for client in (ada, bot, bob)] == [True, True, False]
    assert ada.key not in page
    for client in (ada, bot, bob):
        path = f"/account/keys/{Player.objects.get(name=client.name).keys.get().pk}/revoke"
        visitor.submit(path)
        assert "may have been revoked already" in visitor.submit(path).text
    assert [client.get("/me").status_code for client in (ada, bot, bob)] == [401, 401, 200]
    assert visitor.submit(f"/account/keys/{10**30}/revoke").status_code == 200


def test_a_deleted_persons_name_is_in_no_table(api, visit):
    person = api.sign_up("Zebedee")
    person.new_match("me", "house:eager")
    visit().submit("/login", login="ZEBEDEE", password="wrong")
    person.ok("DELETE", "/me")
    dump = StringIO()
    call_command("dumpdata", stdout=dump)
    assert "deleted:" in dump.getvalue()
    assert "zebedee" not in dump.getvalue().lower()


def test_signing_up_or_logging_in_from_any_page_comes_back_to_it(visit):
    visitor, place = visit(), "/matches?game=flip&status=active"

    def link(to, page):
        return html.unescape(re.search(f'href="(/{to}[^"]*)"', visitor.read(page))[1])

    sign_up = link("signup", link("login", link("signup", place)))
    assert visitor.submit(sign_up, username="grace", password1=PASSWORD).redirect_chain == [(place, 302)]


def test_a_form_sent_after_the_session_ended_leads_back_to_its_page(visit):
    visitor = visit()
    sent = visitor.post("/bots/robot/key", visitor.form(), headers={"Referer": "http://localhost/bots/robot"})
    assert sent.url == "/login?next=/bots/robot"


def test_a_new_password_can_revoke_the_keys_of_guests(ada, visit):
    guest = Api(key=ada.ok("POST", "/guests", {})["key"])
    visit(ada).submit("/account", current=PASSWORD, password=NEW_PASSWORD, revoke_bot_keys="on")
    assert guest.get("/me").status_code == 401


def test_a_session_does_not_come_back_after_a_suspension(ada, visit):
    visitor = visit(ada)
    workflows.suspend(Player.objects.get())
    workflows.reinstate(Player.objects.get())
    assert (visitor.name, visit(ada).name) == (None, "ada")


def test_a_key_that_the_command_made_works_once_it_is_approved(ada, bob, visit):
    command = Api(key="ch_" + "ab" * 32)
    link = f"/account/keys/approve?hint=ch_ababab&digest={keys.digest(command.key)}"
    assert "ch_ababab" in visit(ada).read(link)
    assert command.get("/me").status_code == 401
    for _ in range(2):
        assert "The command is logged in" in visit(ada).submit(link).text
    assert "another account" in visit(bob).submit(link).text
    assert command.ok("GET", "/me")["name"] == "ada"
    assert "Part of this link is missing" in visit(ada).get(link[:-1]).text
