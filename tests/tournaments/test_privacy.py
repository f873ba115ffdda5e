"""To an outsider, a private tournament or schedule is the same as one that does not exist."""

import re

import pytest

from config.urls import api as api_patterns
from games.models import Match
from tests.support.clients import problem
from tournaments.pages import urls as page_urls

SECRET = "Hush-hush"
NOWHERE = "0" * 12
API_PATTERNS = [each for each in api_patterns if str(each.pattern).startswith(("tournaments", "schedules"))]


@pytest.fixture
def secrets(hall, bob):
    """A private tournament in play, its final, and a private schedule with a run. Bob's bot rex is in them."""
    hall.bots("rex", owner=bob)
    hall.bots("away", online=False)
    terms = {
        "game": "uno-flip",
        "format": "swiss",
        "private": True,
        "entry_code": "sesame",
        "entrants": ["house:eager"],
    }
    cup = hall.organiser.ok("POST", "/tournaments", terms | {"name": SECRET, "format": "round_robin"})["id"]
    club = hall.organiser.ok("POST", "/schedules", {"name": SECRET, "cron": "@daily", "tournament": terms})["id"]
    final = {"name": SECRET, "game": "flip", "format": "knockout", "qualify": {"from": cup, "top": 2}}
    for path, name in ((f"/tournaments/{cup}", "rex"), (f"/tournaments/{cup}", "away"), (f"/schedules/{club}", "rex")):
        hall.clients[name].ok("POST", f"{path}/entries", {"bot": name, "entry_code": "Sesame"})
    hall.organiser.ok("POST", f"/tournaments/{cup}/start")
    made = [hall.organiser.ok("POST", "/tournaments", final), hall.organiser.ok("POST", f"/schedules/{club}/run")]
    hall.tasks.run()
    hall.resign(hall.live()[0], "rex")
    hall.wait(31, "rex")
    return {"tournaments": [cup, *(each["id"] for each in made)], "schedules": [club]}


def routes(patterns, secrets):
    for pattern in patterns:
        route = "/" + str(pattern.pattern).replace("<str:bot>", "rex")
        for id in secrets[route.split("/")[1]] if "<str:id>" in route else ():
            yield route.replace("<str:id>", id), route.replace("<str:id>", NOWHERE), id


def test_every_route_answers_an_outsider_as_it_does_for_an_id_that_does_not_exist(hall, api, secrets):
    eve = api.sign_up("eve")
    bodies = {"entries": {"bot": "spy", "entry_code": "wrong"}}
    for client in (api, eve, eve.new_bot("spy"), hall.organiser.new_bot("teachers-pet")):
        for path, unknown, id in routes(API_PATTERNS, secrets):
            for method in ("GET", "POST", "PATCH", "DELETE"):
                body = bodies.get(path.split("/")[-1], {})
                seen, expected = (client.request(method, each, json=body) for each in (path, unknown))
                assert seen.status_code in (401, 404, 405)
                assert (seen.status_code, seen.text.replace(id, NOWHERE)) == (expected.status_code, expected.text)


def test_every_page_answers_an_outsider_as_it_does_for_an_id_that_does_not_exist(api, visit, secrets):
    def shown(response, id):
        return response.status_code, re.sub(r'csrfmiddlewaretoken" value="\w+', "", response.text.replace(id, NOWHERE))

    for visitor in (visit(), visit(api.sign_up("eve"))):
        token = visitor.form()
        for path, unknown, id in routes(page_urls.urlpatterns, secrets):
            assert shown(visitor.get(path, {"code": "x"}), id) == shown(visitor.get(unknown, {"code": "x"}), id)
            sent = [shown(visitor.post(each, token | {"bot": "rex"}, follow=True), id) for each in (path, unknown)]
            assert sent[0] == sent[1]


def test_no_list_profile_or_match_gives_it_away(api, visit, secrets):
    eve = api.sign_up("eve")
    eve.new_bot("spy")
    matches = list(Match.objects.values_list("id", flat=True))
    hidden = [SECRET, *secrets["tournaments"], *secrets["schedules"], *matches]
    cup = secrets["tournaments"][0]
    lists = [
        *("/tournaments", "/tournaments?player=rex", "/tournaments?creator=ada", "/tournaments?status=running"),
        *("/matches", "/matches?player=rex", "/matches?player=house:eager", "/matches?status=active"),
        *("/players/rex", "/players/away", "/players/ada", "/players/bob", "/players/house:eager"),
    ]
    assert matches
    for client, visitor in ((api, visit()), (eve, visit(eve))):
        texts = {f"API {path}": client.get(path).text for path in [*lists, "/schedules", "/ratings/ledger"]}
        texts |= {path: visitor.read(path) for path in [*lists, "/", "/bots/spy", "/bots/rex", "/ratings/uno-flip"]}
        assert [(path, word) for path, text in texts.items() for word in hidden if word in text] == []
        assert client.all("/matches", tournament=cup) == []
        assert client.ok("GET", "/players/rex")["conduct"]["matches"] == 0
        assert "alkover" not in texts["/players/away"]
        assert not any(match in visitor.read(f"/matches?tournament={cup}") for match in matches)
        for match in matches:
            for tail in ("", "/log", "/export"):
                problem(client.get(f"/matches/{match}{tail}"), 404, "not_found")
            assert visitor.get(f"/matches/{match}").status_code == 404


def test_the_organiser_entrants_owners_and_staff_see_it_and_its_matches(hall, api, bob, staff, visit, secrets):
    cup = secrets["tournaments"][0]
    played = {match.pk for match in Match.objects.filter(tournament=cup)}
    assert not Match.objects.filter(rated=True).exists()
    for client in (hall.organiser, bob, staff, hall.clients["rex"], hall.clients["away"]):
        assert cup in [each["id"] for each in client.all("/tournaments")]
        assert {match["id"] for match in client.all("/matches", tournament=cup)} == played
        assert len(client.all(f"/tournaments/{cup}/standings")) == 3
    for person in (hall.organiser, bob):
        assert all(match in visit(person).read(f"/tournaments/{cup}") for match in played)


def test_the_entry_code_shows_the_terms_but_no_results(hall, api):
    path = hall.open(private=True)
    code = hall.organiser.ok("GET", path)["entry_code"]
    shown = api.ok("GET", path, entry_code=code.upper())
    assert (shown["private"], shown["rated"], shown["entry_code"]) == (True, False, None)
    problem(api.get(f"{path}/standings", params={"entry_code": code}), 400, "invalid")
    for wrong in ("", " ", "x", "é"):
        problem(api.get(path, params={"entry_code": wrong}), 404, "not_found")


def test_the_entry_code_may_come_in_a_cookie(hall, api):
    path = hall.open(private=True, entry_code="7 b;é")
    assert api.get(path, headers={"Cookie": "code=7%20b%3B%C3%A9"}).json()["private"]
    problem(api.get(path, headers={"Cookie": "code=7"}), 404, "not_found")


def test_a_public_final_does_not_name_its_private_qualifier(hall, visit):
    league = hall.organiser.ok(
        "POST", "/tournaments", {"name": SECRET, "game": "flip", "format": "swiss", "private": True}
    )
    final = hall.open(qualify={"from": league["id"], "top": 2}, private=False)
    assert hall.get(final)["qualify"] == {"from": None, "top": 2}
    assert not [word for word in (SECRET, league["id"]) if word in visit().read(final)]
