"""A double click, Back and a second tab, without a browser."""

import base64
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.http import HttpResponse
from django.urls import URLResolver, get_resolver
from django.utils import timezone

from common import limits
from common.models import FormSubmission
from games.models import Match
from players.models import Player
from players.services import accounts, bots
from tests.support.clients import PASSWORD
from tests.support.pages import Visitor
from tests.support.servers import ROOT, wait_for

NEW_MATCH = {"game": "flip"}


def key_in(response):
    return re.search(r"ch_[0-9a-f]{64}", response.text)[0]


def twin_of(visitor):
    """The same browser, as it was before the response to its next request."""
    twin = Visitor()
    twin.cookies = deepcopy(visitor.cookies)
    return twin


def routes(resolver=None, prefix=""):
    for each in (resolver or get_resolver()).url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each


def test_every_form_in_a_template_carries_the_token_that_marks_a_repeat():
    templates = ROOT.glob("*/templates/**/*.html")
    forms = [
        (path.name, form)
        for path in templates
        for form in re.findall(r"<form[^>]*method=.?post.*?</form>", path.read_text(), re.DOTALL | re.IGNORECASE)
    ]
    assert len(forms) > 10
    assert [name for name, form in forms if "{% csrf_token %}" not in form] == []


def test_no_route_outside_the_api_runs_twice_for_one_form(visit, monkeypatch):
    visitor, calls = visit(), []

    def view(request, *args, **kwargs):
        calls.append(request.path)
        return HttpResponse(str(len(calls)))

    pages = [(route, pattern) for route, pattern in routes() if not route.startswith(("api/", "^"))]
    assert len(pages) > 50
    assert [route for route, pattern in pages if getattr(pattern.callback, "csrf_exempt", False)] == []
    form = visitor.form()
    for _, pattern in pages:
        monkeypatch.setattr(pattern, "callback", view)
    for path in {"/" + re.sub(r"<[^>]+>", "1", route) for route, _ in pages if "(" not in route}:
        first, second = visitor.post(path, form), visitor.post(path, form)
        assert (calls.count(path), second.text) == (1, first.text), path


def test_another_file_makes_another_form(visit, monkeypatch):
    visitor = visit()
    form, login = visitor.form(), dict(routes())["login"]
    monkeypatch.setattr(login, "callback", lambda request: HttpResponse(request.FILES["bot"].read()))
    for content in (b"one", b"two"):
        assert visitor.post("/login", form | {"bot": SimpleUploadedFile("bot.py", content)}).content == content


def test_a_second_register_shows_the_same_key_which_is_not_stored_readable(ada, visit):
    visitor = visit(ada)
    form = visitor.form(name="adabot")
    key = key_in(visitor.post("/bots", form))
    assert key_in(visitor.post("/bots", form)) == key
    assert Player.objects.filter(name="adabot").get().keys.count() == 1

    for row in FormSubmission.objects.all():
        stored = base64.urlsafe_b64decode(bytes(row.response))
        assert b"ch_" not in stored
        assert b"status" not in stored


def test_a_secret_is_not_repeated_to_a_browser_that_was_logged_out(ada, visit):
    visitor = visit(ada)
    form = visitor.form(name="adabot")
    key = key_in(visitor.post("/bots", form))
    accounts.set_password(Player.objects.get(name="ada"), "another long password")
    again = visitor.post("/bots", form)
    assert (again.status_code, key in again.text) == (403, False)


def test_a_second_sign_up_logs_in_the_browser_that_lost_the_first_response(visit):
    visitor = visit()
    form = visitor.form(name="zed", password=PASSWORD)
    twin = twin_of(visitor)
    assert visitor.post("/signup", form).url == twin.post("/signup", form).url
    assert twin.name == "zed"


def test_a_second_password_change_keeps_the_browser_logged_in(ada, visit):
    visitor = visit(ada)
    form = visitor.form(current=PASSWORD, password="another long password")
    twin = twin_of(visitor)
    visitor.post("/account", form)
    assert "Your password is changed" in twin.post("/account", form, follow=True).text
    assert twin.name == "ada"


def test_a_second_play_now_seats_the_same_guest_at_the_same_match(visit):
    visitor = visit()
    form = visitor.form(**NEW_MATCH)
    twin = twin_of(visitor)
    assert visitor.post("/play", form).url == twin.post("/play", form).url
    assert twin.name == visitor.name == Player.objects.get(is_guest=True).name
    assert Match.objects.count() == 1


def test_a_form_from_before_logging_in_still_works_but_not_from_another_site_or_browser(ada, visit):
    visitor = visit()
    form = visitor.form(**NEW_MATCH)
    visitor.submit("/login", name="ada", password=PASSWORD)
    assert visitor.post("/play", form, headers={"Origin": "http://elsewhere.test"}).status_code == 403
    assert visit(ada).post("/play", form).status_code == 403
    assert visitor.post("/play", form).status_code == 302
    assert Match.objects.count() == 1


def test_the_same_form_after_another_is_meant_anew(ada, visit):
    visitor = visit()
    form = visitor.form(name="ada", password=PASSWORD)
    visitor.post("/login", form)
    visitor.submit("/logout")
    visitor.post("/login", form)
    assert visitor.name == "ada"


def test_a_refused_form_is_tried_again(ada, visit, settings):
    visitor, settings.SIGN_UP = visit(), False
    form = visitor.form(name="zed", password=PASSWORD)
    assert visitor.post("/signup", form).status_code == 200
    settings.SIGN_UP = True
    assert visitor.post("/signup", form).status_code == 302


def test_a_response_is_kept_for_a_limited_time(visit, time):
    visitor = visit()
    form = visitor.form(**NEW_MATCH)
    first = visitor.post("/play", form).url
    time.passes(limits.REPEATED_FORM_SECONDS + 1)
    assert visitor.post("/play", form).url != first
    time.passes(3600)
    visitor.submit("/logout")
    assert FormSubmission.objects.count() == 1


@pytest.fixture
def slow_register(monkeypatch):
    """Register stops halfway until `go_on` is set."""
    create, began, go_on = bots.create, threading.Event(), threading.Event()

    def held(*args, **kwargs):
        began.set()
        assert go_on.wait(60)
        return create(*args, **kwargs)

    monkeypatch.setattr(bots, "create", held)
    return began, go_on


def register(visitor, form):
    try:
        return visitor.post("/bots", form)
    finally:
        connection.close()


def test_a_repeat_waits_for_the_first_request_but_not_for_ever(ada, visit, slow_register, monkeypatch):
    (began, go_on), visitor, pauses = slow_register, visit(ada), []
    form = visitor.form(name="adabot")
    with ThreadPoolExecutor() as threads:
        first = threads.submit(register, twin_of(visitor), form)
        assert began.wait(60)
        with monkeypatch.context() as patch:
            patch.setattr(limits, "REPEATED_FORM_WAIT_SECONDS", 0.2)
            impatient = visitor.post("/bots", form)
        monkeypatch.setattr("common.pages.submissions.sleep", lambda seconds: pauses.append(go_on.wait(seconds)))
        second = threads.submit(register, twin_of(visitor), form)
        wait_for(lambda: pauses)
        go_on.set()
    assert (impatient.status_code, "still being handled" in impatient.text) == (503, True)
    assert key_in(first.result()) == key_in(second.result())


def test_a_form_whose_first_request_died_can_be_sent_again(visit):
    visitor = visit()
    form = visitor.form(**NEW_MATCH)
    first = visitor.post("/play", form).url
    FormSubmission.objects.update(response=None, expires_at=timezone.now() - timedelta(seconds=1))
    assert visitor.post("/play", form).url != first
