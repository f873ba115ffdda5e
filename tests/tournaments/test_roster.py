"""Class lists, through the API and a browser without scripts."""

import csv
import html
import io
import re

import pytest

from games.models import Match
from tests.support.clients import PASSWORD, problem
from tests.support.handing_in import SHORT, in_seconds, version_that_plays

CLASS = "Name,Student ID,Email\nKim Lee,007,kim@example.org\n=Max,12,max@example.org\nSam Roe,13,sam@example.org\n"


@pytest.fixture
def course(hall):
    path = hall.open("house:eager", hosted_only=True, private=True, entries_close_at=in_seconds(60), **SHORT)
    put(hall.organiser, path, CLASS)
    return path


def put(organiser, path, text):
    response = organiser.put(f"{path}/roster", content=text, headers={"Content-Type": "text/csv"})
    assert response.status_code == 200, response.text
    return students(organiser, path)


def students(organiser, path):
    return {row["name"]: row for row in organiser.all(f"{path}/roster")}


def join(hall, path, visitor, name, bot):
    return visitor.submit(students(hall.organiser, path)[name]["link"], name=bot)


def marks(client, path):
    return list(csv.DictReader(io.StringIO(client.get(f"{path}/standings?format=csv").text)))


def test_only_organisers_get_marks_with_names_and_every_student_has_a_row(hall, course, submit, visit, staff, bob):
    kim = submit("rex")
    join(hall, course, visit(kim), "Kim Lee", "rex")
    join(hall, course, visit(bob), "=Max", "empty")
    assert [
        (row["state"], row["owner"], row["bot"], row["version"]) for row in hall.organiser.all(f"{course}/roster")
    ] == [
        ("no working version", "bob", "empty", None),
        ("in", "owner-of-rex", "rex", "#1"),
        ("not joined", None, None, None),
    ]
    version_that_plays(hall, course)
    assert {row["name"]: (row["student_id"], row["player"]) for row in marks(hall.organiser, course)} == {
        "Kim Lee": ("'007", "rex"),
        "'=Max": ("12", ""),
        "Sam Roe": ("13", ""),
        "": ("", "house:eager"),
    }
    assert students(hall.organiser, course)["=Max"]["state"] == "no working version"
    for other in (kim, bob, staff):
        assert "name" not in marks(other, course)[0]
        assert visit(other).get(f"{course}/class").status_code == 403
        assert "Kim Lee" not in visit(other).read(course)
    hall.organiser.ok("DELETE", f"{course}/roster")
    assert {row["player"] for row in marks(hall.organiser, course)} == {"rex", "house:eager"}


def test_staff_who_may_start_it_are_not_told_who_is_on_the_list(hall, course, staff, visit):
    assert "Kim Lee" in visit(hall.organiser).read(course)
    assert "Kim Lee" not in visit(staff).read(course)


def test_uploading_again_corrects_the_list_and_loses_no_entry(hall, course, bob, visit):
    join(hall, course, visit(bob), "Sam Roe", "robot")
    before = students(hall.organiser, course)
    after = put(hall.organiser, course, "ID;Last name;First name\n7;Lee-Ng;Kim\n14;Poe;Al\n")
    assert list(after) == ["Al Poe", "Kim Lee-Ng", "Sam Roe"]
    assert (after["Kim Lee-Ng"], after["Sam Roe"]) == (before["Kim Lee"] | {"name": "Kim Lee-Ng"}, before["Sam Roe"])
    assert after["Sam Roe"]["bot"] == "robot"


def test_each_address_is_mailed_its_own_link_once_and_a_wrong_address_loses_it(hall, mailbox):
    path = hall.open()
    first = put(hall.organiser, path, CLASS)
    assert hall.organiser.put(f"{path}/roster", files={"file": ("a.csv", CLASS.replace("kim@", "lee@"))}).is_success
    hall.tasks.run()
    assert len(mailbox.messages) == 4
    assert mailbox.link_for("sam@example.org") == first["Sam Roe"]["link"]
    assert mailbox.link_for("lee@example.org") == students(hall.organiser, path)["Kim Lee"]["link"]
    assert mailbox.link_for("lee@example.org") != mailbox.link_for("kim@example.org")


def test_the_page_saves_only_what_it_showed(hall, course, visit):
    page = visit(hall.organiser)
    shown = page.submit(f"{course}/class", file=io.BytesIO(b"Name,ID\nKim Lee,7\n<b>Al</b>,1\n")).text
    assert "will be removed: =Max; Sam Roe." in shown
    assert "<b>Al" not in shown
    sent = {name: html.unescape(value) for name, value in re.findall(r'name="(list|confirmed)" value="([^"]*)"', shown)}
    put(hall.organiser, course, f"{CLASS}New One,99,")
    assert "Things changed" in page.submit(f"{course}/class/save", **sent).text
    put(hall.organiser, course, CLASS)
    page.submit(f"{course}/class/save", **sent)
    assert list(students(hall.organiser, course)) == ["<b>Al</b>", "Kim Lee"]
    assert "Row 2: It has no name" in page.submit(f"{course}/class", file=io.BytesIO(b"Name,ID\n,1")).text


def test_a_link_is_one_students_and_gets_one_account_past_closed_sign_up(hall, course, bob, visit, settings):
    settings.SIGN_UP = False
    link = students(hall.organiser, course)["Kim Lee"]["link"]

    def sign_up(link, name):
        visitor = visit()
        visitor.submit(visitor.submit(link).wsgi_request.get_full_path(), username=name, password1=PASSWORD)
        return visitor

    kim = sign_up(link, "kim")
    assert (kim.name, sign_up(link, "friend").name) == ("kim", None)
    assert "you organise this tournament" in visit(hall.organiser).submit(link, name="mine").text
    for _ in range(2):
        assert "kims-bot is entered in" in kim.submit(link, name="kims-bot").text
    assert "Another account has used this link" in visit(bob).submit(link, name="thief").text
    assert "joined with another link" in join(hall, course, kim, "Sam Roe", "second").text
    assert visit().get(link[:-1]).status_code == 404

    own = kim.submit("/tournaments/new", name="Mine", game="uno", format="swiss").wsgi_request.path
    shown = kim.submit(f"{own}/class", file=io.BytesIO(b"Name\nFriend")).text
    kim.submit(f"{own}/class/save", **dict(re.findall(r'name="(list|confirmed)" value="([^"]*)"', shown)))
    assert sign_up(re.search(r"http\S+", kim.read(f"{own}/class/links"))[0], "friend").name is None


def test_a_league_waits_for_one_students_extension_and_the_others_stay_frozen(hall, course, submit, visit):
    join(hall, course, visit(submit("rex")), "Kim Lee", "rex")
    sam = f"{course}/roster/{students(hall.organiser, course)['Sam Roe']['id']}"
    problem(hall.organiser.patch(sam, json={"deadline": in_seconds(10)}), 400, "invalid")
    hall.organiser.ok("PATCH", sam, {"deadline": in_seconds(600)})
    hall.time.passes(60)
    assert hall.organiser.ok("POST", f"{course}/start")["status"] == "open"
    assert "It waits for a student" in visit(hall.organiser).read(course)
    submit("rex")
    assert "Entries closed" in join(hall, course, visit(submit("tardy")), "=Max", "tardy").text
    join(hall, course, visit(submit("late")), "Sam Roe", "late")
    submit("late")
    hall.wait(600)
    hall.wait(1)
    played = {row["player"]: row["version_number"] for row in hall.organiser.all(f"{course}/standings")}
    assert played == {"rex": 1, "late": 2, "house:eager": None}


def test_a_gauntlet_plays_meanwhile_and_late_students_get_the_same_deals_unseen(hall, submit, visit, bob):
    terms = {"opponents": ["house:eager"], "matches_per_pairing": 4, "options": {"max_moves": 6}}
    path = hall.open(format="gauntlet", entries_close_at=in_seconds(60), **terms)
    ids = {name: f"{path}/roster/{row['id']}" for name, row in put(hall.organiser, path, f"{CLASS}Al,1,").items()}
    join(hall, path, visit(submit("rex")), "Kim Lee", "rex")
    join(hall, path, visit(late := submit("late")), "=Max", "late")
    join(hall, path, visit(bob), "Al", "empty")
    for name in ("=Max", "Al"):
        hall.organiser.ok("PATCH", ids[name], {"deadline": in_seconds(600)})
    hall.organiser.ok("POST", f"{path}/start")
    hall.tasks.run()
    assert {name: row["played"] for name, row in hall.standings(path).items()} == {"rex": 4, "late": 0, "empty": 0}
    assert late.all("/matches", tournament=path.split("/")[-1]) == []
    problem(hall.organiser.patch(ids["Kim Lee"], json={"deadline": in_seconds(600)}), 409, "conflict")

    hall.organiser.ok("PATCH", ids["Sam Roe"], {"deadline": in_seconds(900)})
    submit("late")
    submit("rex")
    hall.wait(600)
    submit("late")
    assert hall.get(path)["status"] == "running"
    join(hall, path, visit(submit("last")), "Sam Roe", "last")
    hall.wait(300)
    hall.wait(1)
    assert hall.get(path)["status"] == "finished"
    played = {name: (row["version_number"], row["absences"]) for name, row in hall.standings(path).items()}
    assert played == {"rex": (1, 0), "late": (2, 0), "last": (1, 0), "empty": (None, 4)}
    deals = [
        sorted(Match.objects.filter(seats__player__name=bot).values_list("seed")) for bot in ("rex", "late", "last")
    ]
    assert deals[0] == deals[1] == deals[2] != []


def test_an_assistant_does_all_but_choose_the_organisers_and_entrants_are_told(hall, course, bob, staff, submit, visit):
    problem(staff.patch(course, json={"organisers": ["bob"]}), 403, "forbidden")
    problem(hall.organiser.patch(course, json={"organisers": ["nobody"]}), 400, "invalid")
    assert hall.organiser.ok("PATCH", course, {"organisers": ["Bob"]})["organisers"] == ["bob"]
    problem(bob.patch(course, json={"organisers": ["bob", staff.name]}), 403, "forbidden")
    bob.ok("PATCH", course, {"name": "Renamed", "organisers": ["bob"]})
    kim = visit(submit("rex"))
    assert re.search(r"The organisers are\s+ada, bob\.", kim.read(students(bob, course)["Kim Lee"]["link"]))
    join(hall, course, kim, "Kim Lee", "rex")
    bob.ok("POST", f"{course}/start")
    hall.tasks.run()
    assert bob.get(f"{course}/code").is_success
    assert len(bob.all("/matches", tournament=course.split("/")[-1])) == 1
    hall.organiser.ok("PATCH", course, {"organisers": []})
    problem(bob.get(f"{course}/roster"), 404, "not_found")
