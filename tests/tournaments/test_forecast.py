"""What the form promises of precision and time, and the defaults that follow from it."""

import pytest

from tests.support.clients import problem

CUP = {"name": "Cup", "game": "uno", "target_score": "1"}


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"format": "gauntlet"}, "to about ±5%. With 30 entrants"),
        ({"format": "round_robin"}, "Each bot plays 406 matches, which gives its share of the points to about ±5%"),
        ({"format": "round_robin", "matches_per_pairing": "2", "expected": "4"}, "6 matches, which gives its share"),
        ({"format": "swiss", "rounds": "6", "matches_per_pairing": "4"}, "±19%. Bots meet different opponents"),
        ({"format": "knockout"}, "wins a series 90% of the time"),
        ({"format": "duel"}, "tells a lead of 20 Elo from one of 0"),
        ({"format": "duel", "matches_per_pairing": "100"}, "will probably end undecided"),
        ({"format": "gauntlet", "matches_per_pairing": "7"}, "a multiple of 2"),
        ({"format": "round_robin", "expected": "200"}, "10000 matches at most"),
    ],
)
def test_the_form_says_how_precise_each_format_will_be(ada, visit, fields, said):
    assert said in visit(ada).submit("/tournaments/forecast", **CUP | fields | {"name": ""}).text


def test_a_form_that_leaves_the_matches_empty_gets_enough_for_those_who_came(ada, visit):
    organiser = visit(ada)
    blank = {field.name: field.value() or "" for field in organiser.get("/tournaments/new").context["form"]}
    asked = blank | {"game": "uno-flip", "format": "round_robin"}
    assert "Each bot plays 406 matches" in organiser.submit("/tournaments/forecast", **asked).text
    bots = ["house:random", "house:eager", "house:tactician"]
    path = organiser.submit("/tournaments/new", **CUP, format="round_robin", entrants=bots).request["PATH_INFO"]
    assert ada.ok("GET", path)["forecast"]["matches"] == 3 * 192
    assert ada.ok("POST", f"{path}/start")["matches_per_pairing"] == 192


def test_a_margin_and_a_number_of_matches_replace_each_other(ada):
    terms = {"name": "Cup", "game": "flip", "format": "swiss", "margin": 0.1}
    problem(ada.post("/tournaments", json=terms | {"matches_per_pairing": 4}), 400, "invalid")
    path = f"/tournaments/{ada.ok('POST', '/tournaments', terms)['id']}"
    assert ada.ok("PATCH", path, {"name": "Plate"})["margin"] == 0.1
    assert ada.ok("PATCH", path, {"matches_per_pairing": 4})["margin"] is None
    assert ada.ok("PATCH", path, {"margin": 0.2})["margin"] == 0.2
