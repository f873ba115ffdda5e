"""A double click, Back and a second tab, without a browser."""

import re
from copy import deepcopy

import pytest
from django.contrib.sessions.models import Session

from games.models import Match
from players.models import Player
from tests.support.clients import PASSWORD, Api
from tests.support.pages import Visitor
from tournaments.models import Schedule

NEW_MATCH = {"game": "flip"}


def key_in(response):
    return re.search(r"ch_[0-9a-f]{64}", response.text)[0]


def twin_of(visitor):
    """The same browser, as it was before the response to its next request."""
    twin = Visitor()
    twin.cookies = deepcopy(visitor.cookies)
    return twin


def test_a_second_register_makes_no_second_bot_and_shows_a_key_that_works(ada, visit):
    visitor = visit(ada)
    form = visitor.form("/bots", name="adabot")
    twin = twin_of(visitor)
    assert visitor.post("/bots", form).status_code == 302
    assert Api(key=key_in(twin.post("/bots", form, follow=True))).ok("GET", "/me")["name"] == "adabot"


def test_a_key_is_shown_once_and_is_in_no_session(ada, visit):
    visitor = visit(ada)
    address = visitor.post("/bots", visitor.form("/bots", name="adabot")).url
    assert not any("ch_" in str(session.get_decoded()) for session in Session.objects.all())
    assert key_in(visitor.get(address))
    assert visitor.get(address).url == "/bots/adabot"


def test_a_second_sign_up_logs_in_the_browser_that_lost_the_first_response(visit):
    visitor = visit()
    form = visitor.form(username="zed", password1=PASSWORD)
    twin = twin_of(visitor)
    assert visitor.post("/signup", form).url == twin.post("/signup", form).url
    assert twin.name == "zed"


def test_a_second_play_now_seats_the_same_guest_at_the_same_match(visit):
    visitor = visit()
    form = visitor.form("/", **NEW_MATCH)
    twin = twin_of(visitor)
    assert visitor.post("/play", form).url == twin.post("/play", form).url
    assert twin.name == visitor.name == Player.objects.get(is_guest=True).name
    assert Match.objects.count() == 1


def test_an_old_form_does_not_log_anyone_in_as_the_guest_that_it_made(visit, time):
    visitor = visit()
    form = visitor.form("/", **NEW_MATCH)
    twin = twin_of(visitor)
    visitor.post("/play", form)
    time.passes(61)
    assert twin.post("/play", form).status_code == 302
    assert twin.name != visitor.name


def test_a_form_that_was_changed_creates_another(ada, visit):
    visitor = visit(ada)
    form = visitor.form("/", **NEW_MATCH)
    assert visitor.post("/play", form).url != visitor.post("/play", form | {"game": "uno"}).url


@pytest.mark.parametrize("page", ["/schedules/{}", "/admin/tournaments/schedule/{}/run/"])
def test_run_now_starts_one_run_for_each_showing_of_its_form(staff, league, visit, page):
    visitor, page = visit(staff), page.format(league.pk)
    for runs in (1, 2):
        form = visitor.form(page)
        for _ in range(2):
            assert visitor.post(page if "admin" in page else f"{page}/run", form).status_code == 302
        assert Schedule.objects.get().tournaments.count() == runs
        staff.ok("POST", f"/tournaments/{league.tournaments.latest('created_at').pk}/cancel")


def test_logging_in_changes_the_csrf_secret(ada, visit):
    visitor = visit()
    form, before = visitor.form("/", **NEW_MATCH), visitor.cookies["csrftoken"].value
    visitor.submit("/login", login="ada", password=PASSWORD)
    assert visitor.cookies["csrftoken"].value != before
    assert visitor.post("/play", form).status_code == 403
