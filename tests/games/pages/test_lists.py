import html
import re

import pytest

from games.models import Match
from games.pages import lists
from tests.support.tables import shown, words


def test_the_list_is_filtered_and_paged(ada, bob, visit, monkeypatch):
    monkeypatch.setattr(lists, "PAGE", 2)
    wanted = [ada.new_match("me", "house:eager", game="flip")["id"] for _ in range(3)]
    ada.new_match("me", "house:eager")
    bob.new_match("me", "house:eager", game="flip")
    first = visit().get("/matches?player=Ada&game=flip")
    second = visit().get("/matches" + html.unescape(re.search(r'href="(\?[^"]+)">Older', first.text)[1]))
    assert sorted(match.pk for page in (first, second) for match in page.context["matches"]) == sorted(wanted)
    assert "No player is named" in visit().read("/matches?player=nobody")


@pytest.mark.parametrize("query", ["?game=flip", "?player=ada"])
def test_a_list_never_reads_the_state_of_its_matches(ada, visit, query):
    ada.new_match("me", "house:eager", game="flip")
    (match,) = visit().get(f"/matches{query}").context["matches"]
    assert "state" in match.get_deferred_fields()


def test_a_list_names_the_winner_and_the_person_before_more_house_bots(ada, visit, tasks):
    match = ada.new_match("me", *["house:eager"] * 3, seed="5" * 64, options={"target_score": 1})
    ada.ok("POST", f"/matches/{match['id']}/resign")
    tasks.tick()
    assert "house:eager beat ada and 2 more" in words(visit().get("/matches"))


def test_a_list_says_how_a_match_was_cut_short_and_gives_a_guest_a_short_name(visit):
    guest = visit()
    match = shown(guest.submit("/play"))
    token = guest.form()["csrfmiddlewaretoken"]
    guest.post(f"/api/v1/matches/{match['id']}/resign", {}, "application/json", headers={"X-CSRFToken": token})
    listed = words(visit().get("/matches"))
    assert f"house:eager beat Guest {guest.name[6:10]} " in listed
    assert "by resignation" in listed


@pytest.mark.parametrize("change", [{"game": "snap"}, {"rules_version": 0}])
def test_a_match_whose_rules_are_no_longer_installed_breaks_no_page(ada, visit, change):
    matches = [ada.new_match("me", other) for other in ("house:eager", "house:eager", "open")]
    ada.ok("POST", f"/matches/{matches[0]['id']}/resign")
    Match.objects.update(**change)
    visitor = visit(ada)
    for page in ("/", "/matches", "/matches?player=ada", "/players/ada"):
        assert matches[0]["id"] in visitor.read(page)
    for match in matches:
        assert "no longer installed" in visitor.read(f"/matches/{match['id']}")
        assert visitor.get(f"/matches/{match['id']}/positions").status_code == 409
        for route in ("again", "join", "start"):
            assert visitor.submit(f"/matches/{match['id']}/{route}").status_code < 500


def test_matches_are_found_by_a_name_as_it_is_shown(ada, visit):
    guest, stranger = visit(), visit()
    own = guest.submit("/play", game="uno").context["match"].pk
    mo, secret = (ada.ok("POST", "/guests", {"display_name": name})["name"] for name in ("Mo Li", "Hidden"))
    apps = ada.new_match(mo, "house:random", "house:random")["id"]
    ada.new_match(secret, "house:random", private=True)
    for name, match in {f"Guest {guest.name[6:10]}": own, " mo  li": apps, "Eager": own, "Random 2": apps}.items():
        assert [each.pk for each in stranger.get("/matches", {"player": name}).context["matches"]] == [match], name
    assert "No player is named" in stranger.read("/matches?player=Hidden")
