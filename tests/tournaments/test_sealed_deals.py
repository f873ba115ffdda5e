"""No entrant can learn a gauntlet's deals while someone has them left to play."""

import re

import pytest

from config.urls import api as api_patterns
from games.models import Incident, Match
from games.pages import urls as page_urls
from tests.support.handing_in import give_an_extension
from tests.support.sandbox import component
from tournaments.models import Tournament
from tournaments.services import runner

TERMS = {"format": "gauntlet", "opponents": ["house:eager"], "matches_per_pairing": 2, "options": {"max_moves": 6}}
NOWHERE = "z" * 12


@pytest.fixture
def sealed(hall, submit):
    """A public gauntlet in which rex has played, with mistakes, and another entrant has not. Gives rex's owner."""
    owner = submit("rex", code=component(answer="nonsense"))
    submit("late")
    path = hall.open("rex", "late", **TERMS)
    give_an_extension(path, "late")
    hall.organiser.ok("POST", f"{path}/start")
    hall.tasks.run()
    assert Match.objects.filter(status="finished").count() == 2
    assert Incident.objects.exists()
    return owner


def routes_of_a_match(patterns):
    routes = [f"/{pattern.pattern}" for pattern in patterns if str(pattern.pattern).startswith("matches/<")]
    assert len(routes) > 2
    return [re.sub("<.*?>", "{}", route, count=1) for route in routes]


def test_every_route_and_page_of_a_match_answers_as_if_there_were_none(hall, api, visit, sealed):
    id = Match.objects.first().pk
    for client in (api, sealed, hall.clients["rex"]):
        for route in routes_of_a_match(api_patterns):
            for method in ("GET", "POST"):
                body = {"turn": 0, "action": "draw"} if route.endswith("moves") else {}
                seen, expected = (client.request(method, route.format(each), json=body) for each in (id, NOWHERE))
                assert seen.status_code >= 400
                assert (seen.status_code, seen.text.replace(id, NOWHERE)) == (expected.status_code, expected.text)
    visitor = visit(sealed)
    for route in routes_of_a_match(page_urls.urlpatterns):
        assert visitor.get(route.format(id)).status_code in (404, 405), route
    assert hall.organiser.ok("GET", f"/matches/{id}/export")["seed"]


def test_no_list_inbox_or_error_report_tells_of_it(hall, api, visit, sealed):
    gauntlet, matches = Tournament.objects.get(), list(Match.objects.all())
    hidden = [gauntlet.seed, "nonsense", *(each for match in matches for each in (match.pk, match.seed))]
    path = f"/tournaments/{gauntlet.pk}"
    lists = ["/matches", "/matches?player=rex", "/matches?player=house:eager", f"/matches?tournament={gauntlet.pk}"]
    routes = [*lists, path, f"{path}/pairings", f"{path}/standings", "/bots/rex/incidents", "/players/rex"]
    told = [client.get(route).text for client in (api, sealed, hall.clients["rex"]) for route in routes]
    told.append(hall.clients["rex"].post("/play", json={"seen": {match.pk: 0 for match in matches}}).text)
    visitor = visit(sealed)
    told += [visitor.read(page) for page in [*lists, "/", path, "/players/rex", "/bots/rex", "/bots/rex/errors"]]
    assert [word for word in hidden if word in "".join(told)] == []
    assert sealed.all("/bots/rex/incidents") == []
    assert (
        len(hall.organiser.all(f"{path}/pairings")) == len(hall.organiser.all("/matches", tournament=gauntlet.pk)) == 2
    )


def test_it_opens_when_it_finishes_unless_another_gauntlet_has_yet_to_use_its_seed(hall, api, sealed):
    gauntlet, route = Tournament.objects.get(), f"/matches/{Match.objects.first().pk}"
    other_class = hall.open(**TERMS, seed=gauntlet.seed)
    hall.time.passes(60)
    runner.run(gauntlet.pk)
    hall.tasks.run()
    assert hall.get(f"/tournaments/{gauntlet.pk}")["status"] == "finished"
    assert sealed.get(route).status_code == 404
    hall.organiser.ok("POST", f"{other_class}/cancel")
    assert api.get(route).status_code == 200
    assert "nonsense" in sealed.get("/bots/rex/incidents").text


def test_a_cancelled_gauntlet_stays_sealed_since_its_seed_may_be_used_again(hall, sealed):
    hall.organiser.ok("POST", f"/tournaments/{Tournament.objects.get().pk}/cancel")
    assert sealed.get(f"/matches/{Match.objects.first().pk}").status_code == 404
