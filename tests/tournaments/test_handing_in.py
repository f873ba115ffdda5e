"""An upload that was sent in time always counts, and nothing that happens later changes what was handed in."""

import csv
import io
import zipfile

import pytest

from games.models import Seat
from hosting.models import Code
from tests.support.clients import problem
from tests.support.handing_in import SHORT, in_seconds, version_that_plays
from tournaments.services import kept_code, runner

DAY = 86_400


def test_a_version_plays_only_the_games_that_it_passed_and_the_last_working_one_goes_on(hall, submit, visit):
    submit("rex")
    course, other = (hall.open("rex", "house:eager", game=game, **SHORT) for game in ("uno-flip", "flip"))
    owner = submit("rex", games=["flip"])
    assert (version_that_plays(hall, course), version_that_plays(hall, other)) == (1, 2)
    match = owner.new_match("rex", "house:eager", game="uno")
    assert Seat.objects.get(match=match["id"], player__name="rex").version == "#1"
    assert "failed its check of UNO Flip, so version 1 goes on playing" in visit(owner).get("/bots/rex").text


def test_a_bot_with_no_working_version_for_a_game_stays_out_of_it(hall, submit):
    owner = submit("rex", games=["flip"])
    refused = problem(owner.post(f"{hall.open()}/entries", json={"bot": "rex"}), 409, "conflict")
    assert "None of its versions passed the check of UNO Flip" in refused["detail"]
    problem(owner.post("/matches", json={"game": "uno", "seats": ["rex", "house:eager"]}), 409, "conflict")


def test_going_back_still_counts_after_a_deadline_has_moved_there_and_back(hall, submit):
    submit("rex")
    owner = submit("rex")
    owner.ok("POST", "/bots/rex/versions/1/activate")
    path = hall.open("rex", "house:eager", entries_close_at=(deadline := in_seconds(0.5)), **SHORT)
    submit("rex")
    for moved in (in_seconds(DAY), deadline):
        hall.organiser.ok("PATCH", path, {"entries_close_at": moved})
    assert version_that_plays(hall, path) == 1


def test_an_upload_is_waited_for_however_long_the_server_was_down(hall, submit):
    submit("rex")
    path = hall.open("rex", "house:eager", entries_close_at=(deadline := in_seconds(2)), starts_at=deadline, **SHORT)
    submit("rex", checked=False)
    hall.time.passes_while_down(DAY)
    runner.run_due()
    assert hall.get(path)["status"] == "open"
    hall.wait(1)
    hall.wait(1)
    assert hall.standings(path)["rex"]["version_number"] == 2


def test_start_now_waits_for_a_check_but_not_for_a_later_upload(hall, submit):
    submit("rex")
    path = hall.open("rex", "house:eager", **SHORT)
    submit("rex", checked=False)
    assert hall.organiser.ok("POST", f"{path}/start")["status"] == "open"
    submit("rex")
    hall.wait(1)
    assert (hall.get(path)["status"], hall.standings(path)["rex"]["version_number"]) == ("finished", 2)


def test_a_bot_enters_while_its_first_check_is_pending_and_is_left_out_if_that_fails(hall, submit):
    path = hall.open("house:eager", hosted_only=True, entries_close_at=in_seconds(5), **SHORT)
    for name, games in (("rex", ["uno-flip"]), ("dud", [])):
        submit(name, checked=False, games=games).ok("POST", f"{path}/entries", {"bot": name})
    hall.time.passes(5)
    hall.tasks.run()
    assert version_that_plays(hall, path) == 1
    assert hall.get(path)["left_out"] == {"dud": "It had no version that passed the check of UNO Flip."}


def test_a_run_of_a_schedule_waits_for_a_check_and_says_why_a_bot_is_missing(hall, submit, visit):
    terms = {"game": "uno-flip", "format": "round_robin", "hosted_only": True, "entrants": ["house:eager"], **SHORT}
    made = hall.organiser.ok("POST", "/schedules", {"name": "Weekly", "cron": "@weekly", "tournament": terms})
    for name in ("rex", "gone"):
        (owner := submit(name)).ok("POST", f"/schedules/{made['id']}/entries", {"bot": name})
    assert "left out of these schedules, which take only hosted bots: Weekly." in visit(owner).get("/bots/gone").text
    owner.ok("PATCH", "/bots/gone", {"hosted": False})
    submit("rex", checked=False)
    schedule = f"/schedules/{made['id']}"
    path = f"/tournaments/{hall.organiser.ok('POST', f'{schedule}/run')['id']}"
    hall.wait(1)
    hall.wait(1)
    assert hall.standings(path)["rex"]["version_number"] == 2
    assert "gone was left out. It is not hosted" in visit(owner).get(path).text


def handed_in(hall, path):
    archive = zipfile.ZipFile(io.BytesIO(hall.organiser.get(f"{path}/code").content))
    rows = csv.DictReader(io.StringIO(archive.read("entrants.csv").decode()))
    return {row["owner"]: row["folder"] and archive.read(f"{row['folder']}/bot.wasm")[:4] for row in rows}


@pytest.mark.parametrize("started", [False, True])
def test_the_organiser_keeps_what_was_handed_in_for_the_stated_time(hall, submit, started):
    owner, early = submit("rex"), submit("early")
    path = hall.open("rex", "early", "house:eager", hosted_only=True, entries_close_at=in_seconds(5), **SHORT)
    early.ok("DELETE", "/me")
    hall.time.passes(5)
    submit("rex")
    if started:
        version_that_plays(hall, path)
    owner.ok("DELETE", "/me")
    hall.time.passes(179 * DAY)
    kept_code.delete_expired()
    assert (handed_in(hall, path), Code.objects.count()) == ({"owner-of-rex": b"\0asm"}, 1)
    hall.time.passes(DAY)
    kept_code.delete_expired()
    assert not any(handed_in(hall, path).values())
    assert Code.objects.count() == 0


def test_a_deadline_that_is_only_a_date_is_the_end_of_that_day(hall):
    made = hall.get(hall.open(entries_close_at="2031-03-01", starts_at="2031-03-02"))
    assert (made["entries_close_at"][:19], made["starts_at"][:19]) == ("2031-03-01T23:59:59", "2031-03-02T00:00:00")


def test_a_start_in_the_past_or_before_the_deadline_is_refused(hall):
    path = hall.open("house:eager", "house:random", entries_close_at=in_seconds(DAY))
    for start, why in ((-DAY, "has passed"), (60, "can't start before entries close")):
        refused = problem(hall.organiser.patch(path, json={"starts_at": in_seconds(start)}), 400, "invalid")
        assert why in refused["errors"]["starts_at"]


def test_start_now_asks_first_and_does_nothing_if_the_entrants_have_changed(hall, visit):
    path = hall.open("house:eager", "house:random", entries_close_at="2031-03-01", **SHORT)
    page = visit(hall.organiser)
    asked = page.dialog(path, f"{path}/start")
    assert "Entries close now, and not on Sat 1 Mar 2031, 23:59 UTC. 2 bots have entered." in page.read(path)
    hall.organiser.ok("POST", f"{path}/entries", {"bot": "house:tactician"})
    assert "Things changed" in page.submit(f"{path}/start", **asked).text
    assert hall.get(path)["status"] == "open"
    page.confirm(path, f"{path}/start")
    assert hall.get(path)["status"] != "open"
