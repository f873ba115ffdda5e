"""The terms that a course needs, and changing terms."""

import csv
import io
from datetime import timedelta

from django.utils import timezone

from games.models import Match
from tests.support.clients import problem


def in_seconds(seconds):
    return (timezone.now() + timedelta(seconds=seconds)).isoformat()


def errors(response):
    return list(problem(response, 400, "invalid")["errors"])


def test_a_description_is_plain_text_with_line_breaks(hall, visit):
    path = hall.open(description="  Week 1\r\n\r\n<b>Read</b>   this. ")
    assert hall.get(path)["description"] == "Week 1\n\n<b>Read</b> this."
    assert "&lt;b&gt;Read" in visit().read(path)
    for bad in ("x" * 4001, "a\x1b[2J"):
        assert errors(hall.organiser.patch(path, json={"description": bad})) == ["description"]


def test_an_owner_enters_no_more_bots_than_allowed_but_can_swap(hall, bob):
    one, two = hall.bots("one", "two", owner=bob)
    path = hall.open("one", "house:eager", "house:random", max_entries_per_owner=1)
    for client in (bob, two):
        assert "withdraw one" in problem(client.post(f"{path}/entries", json={"bot": "two"}), 409, "conflict")["detail"]
    one.ok("POST", f"{path}/entries", {"bot": "one"})
    bob.ok("DELETE", f"{path}/entries/one")
    bob.ok("POST", f"{path}/entries", {"bot": "two"})
    terms = {"name": "Cup", "game": "flip", "format": "swiss", "max_entries_per_owner": 1, "entrants": ["one", "two"]}
    assert errors(bob.post("/tournaments", json=terms)) == ["entrants.1"]


def test_entries_close_at_the_deadline_and_open_again_if_it_is_moved(hall):
    (late,) = hall.bots("late")
    path = hall.open(entries_close_at=in_seconds(60))
    hall.time.passes(60)
    assert "closed" in problem(late.post(f"{path}/entries", json={"bot": "me"}), 409, "conflict")["detail"]
    hall.organiser.ok("PATCH", path, {"entries_close_at": in_seconds(60)})
    late.ok("POST", f"{path}/entries", {"bot": "me"})


def test_a_change_keeps_what_it_leaves_out(hall):
    path = hall.open("house:eager", format="swiss", rounds=4, options={"target_score": 1}, clock={"move_seconds": 9})
    before = hall.organiser.ok("GET", path)
    assert hall.organiser.ok("PATCH", path, {}) == before
    assert hall.organiser.ok("PATCH", path, {"name": "Vase"}) == before | {"name": "Vase"}
    assert hall.organiser.ok("PATCH", path, {"options": None})["rated"]
    assert not hall.organiser.ok("PATCH", path, {"rated": False})["rated"]
    changed = hall.organiser.ok("PATCH", path, {"format": "knockout", "game": "flip"})
    assert (changed["rounds"], changed["matches_per_pairing"], changed["rated"]) == (None, 3, False)
    assert (changed["options"]["pace"], changed["clock"]["move_seconds"]) == ("beats", 9)


def test_a_changed_start_time_is_the_one_that_is_kept(hall):
    path = hall.open("house:eager", "house:random", starts_at=in_seconds(10), options={"max_moves": 4})
    hall.organiser.ok("PATCH", path, {"starts_at": in_seconds(30)})
    hall.wait(29)
    assert hall.get(path)["status"] == "open"
    hall.wait(1)
    assert hall.get(path)["status"] == "finished"
    problem(hall.organiser.patch(path, json={"name": "Late"}), 409, "conflict")


def test_a_change_that_the_entries_would_break_is_refused_whole(hall, bob):
    hall.bots("one", "two", owner=bob)
    path = hall.open("one", "two", "house:eager")
    before = hall.get(path)
    for change, field in [
        ({"max_entrants": 2}, "max_entrants"),
        ({"format": "duel"}, "max_entrants"),
        ({"max_entries_per_owner": 1}, "max_entries_per_owner"),
        ({"hosted_only": True}, "hosted_only"),
        ({"private": True, "rated": True}, "rated"),
        ({"entrants": []}, "entrants"),
        ({"ends_at": in_seconds(-1)}, "ends_at"),
    ]:
        assert errors(hall.organiser.patch(path, json=change | {"name": "Other"})) == [field]
    problem(hall.organiser.patch(path, json={"matches_per_pairing": 4000}), 413, "too_large")
    problem(bob.patch(path, json={"name": "Mine"}), 403, "forbidden")
    assert hall.get(path) == before


def test_house_rules_are_played_unrated_and_named_on_the_page(hall, visit):
    options = {"stacking": "same", "jump_in": True, "seven_zero": True, "target_score": 1}
    path = hall.start("house:eager", "house:tactician", game="uno", options=options)
    assert (hall.get(path)["status"], hall.get(path)["rated"]) == ("finished", False)
    assert [(match.options["stacking"], match.rated) for match in Match.objects.all()] == [("same", False)] * 2
    page = visit().read(path)
    assert "<dt>Stacking</dt>" in page
    assert "seven_zero" not in page


def test_standings_and_their_csv_name_each_owner_and_version(hall, bob):
    hall.bots("rex", owner=bob, version="v2")
    path = hall.start("rex", "house:eager")
    rows = csv.DictReader(io.StringIO(hall.api.get(f"{path}/standings?format=csv").text))
    assert [(row["player"], row["owner"], row["version"]) for row in rows] == [
        ("rex", "bob", "v2"),
        ("house:eager", "", ""),
    ]
    assert [row["owner"] for row in hall.standings(path).values()] == ["bob", None]
