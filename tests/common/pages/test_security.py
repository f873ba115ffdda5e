import re

import pytest
from django.template.loader import render_to_string

from common.errors import Busy
from config import urls as root
from games.pages import urls as games
from players.pages import urls as players
from tests.support.clients import problem
from tests.support.servers import ROOT
from tournaments.pages import urls as tournaments
from website.pages import urls as website

PATTERNS = [pattern for app in (games, players, tournaments, website) for pattern in app.urlpatterns]
PATTERNS += [pattern for pattern in root.urlpatterns if str(pattern.pattern).startswith("ratings")]


def every_address(filler):
    return ["/" + re.sub(r"<[^>]+>", filler, str(pattern.pattern)) for pattern in PATTERNS]


def test_no_page_takes_a_post_without_a_csrf_token(ada, visit):
    visitor = visit(ada)
    for path in every_address("1"):
        response = visitor.post(path)
        assert (response.status_code, "This form is out of date" in response.text) == (403, True), path


def test_the_cookie_makes_no_move_without_a_csrf_token(ada, visit):
    match = ada.new_match("me", "house:eager")
    refusal = visit(ada).post(f"/api/v1/matches/{match['id']}/resign", {}, "application/json")
    assert "CSRF" in problem(refusal, 403, "forbidden")["detail"]
    assert ada.match(match)["status"] == "active"


@pytest.mark.parametrize("filler", ["x", "%F0%9F%83%8F%20%0A", "9" * 300])
def test_no_address_or_empty_form_is_our_fault_and_each_answer_has_the_policy(ada, visit, filler):
    visitor = visit(ada)
    query = "?" + "&".join(f"{name}={filler}" for name in ("cursor", "page", "game", "status", "player", "after"))
    for path in sorted(every_address(filler), key=lambda path: path == "/logout"):
        for response in (visitor.get(path + query), visitor.submit(path)):
            assert response.status_code < 500, path
            policy = response["Content-Security-Policy"]
            assert "script-src 'self';" in policy
            assert "unsafe" not in policy


def test_the_admin_and_the_api_reference_are_exempt_from_the_policy(visit):
    for path in ("/admin/login/", "/api/docs"):
        response = visit().get(path)
        assert (response.status_code, response.get("Content-Security-Policy")) == (200, None)


def test_no_template_has_inline_code_that_the_policy_would_block():
    templates = [
        path
        for app in ("common", "players", "games", "hosting", "ratings", "tournaments", "website")
        for path in ROOT.glob(f"{app}/templates/{app}/**/*.html")
    ]
    inline = re.compile(r"<style|\sstyle=|\son[a-z]+=|<script(?![^>]*\ssrc=)")
    assert templates
    assert [path.name for path in templates if inline.search(path.read_text())] == []


def test_the_problem_page_needs_no_request_and_no_database():
    assert "Away &lt;now&gt;" in render_to_string("problem.html", {"problem": Busy("Away <now>").body()})


def test_a_trailing_slash_leads_to_the_page_and_nowhere_else(visit):
    assert visit().get("/matches/?game=flip").url == "/matches?game=flip"
    for path in ("/nothing/", "/%2Fexample.com/"):
        assert visit().get(path).status_code == 404


def test_a_wrong_address_is_a_404_and_never_a_redirect(api):
    for path in ("/nowhere", "/nowhere/", "/api/v1/nowhere", "/api/v1/games//"):
        assert api.get(f"http://localhost{path}").status_code == 404
    assert api.get("http://localhost/admin").headers["location"] == "/admin/"
