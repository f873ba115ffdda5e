"""Frozen versions, the code's download, and how hosted matches are dealt. test_course.py runs real Python bots."""

import csv
import io
import zipfile
from itertools import permutations

import pytest

from games.models import Match, Seat
from hosting.models import Version
from hosting.services import checks
from tests.support.clients import problem
from tests.support.handing_in import SHORT, in_seconds, version_that_plays
from tournaments.services import dealing, runner


def test_only_hosted_bots_and_the_organisers_house_bots_enter_a_hosted_only_tournament(hall, submit):
    submit("rex")
    (remote,) = hall.bots("remote")
    path = hall.open("rex", "house:eager", hosted_only=True)
    assert "Upload" in problem(remote.post(f"{path}/entries", json={"bot": "me"}), 409, "conflict")["detail"]


def test_the_version_in_use_at_the_deadline_plays_whatever_its_owner_does_later(hall, submit):
    submit("rex")
    path = hall.open("rex", "house:eager", entries_close_at=in_seconds(60), **SHORT)
    owner = submit("rex")
    hall.time.passes_while_down(60)  # no sweep sees the deadline pass
    submit("rex")
    owner.ok("POST", "/bots/rex/versions/1/activate")
    owner.ok("PATCH", "/bots/rex", {"hosted": False})
    problem(owner.delete("/bots/rex/versions/2/code"), 409, "conflict")
    assert version_that_plays(hall, path) == 2


def test_going_back_before_the_deadline_counts(hall, submit):
    submit("rex")
    owner = submit("rex")
    path = hall.open("rex", "house:eager", entries_close_at=in_seconds(60), **SHORT)
    owner.ok("POST", "/bots/rex/versions/1/activate")
    assert version_that_plays(hall, path) == 1


def test_an_upload_that_is_still_being_checked_at_the_deadline_counts_and_is_waited_for(hall, submit):
    submit("rex")
    path = hall.open("rex", "house:eager", entries_close_at=in_seconds(2), starts_at=in_seconds(2), **SHORT)
    submit("rex", checked=False)
    runner.run_due()
    assert hall.get(path)["status"] == "open"
    assert hall.organiser.ok("POST", f"{path}/start")["status"] == "open"
    hall.wait(1)
    hall.wait(1)
    assert (hall.get(path)["status"], hall.standings(path)["rex"]["version_number"]) == ("finished", 2)


@pytest.mark.parametrize("checked_in_order", list(permutations([2, 3, 4])), ids=str)
def test_the_last_upload_before_the_deadline_plays_whichever_check_ends_first(hall, submit, checked_in_order):
    submit("rex")
    path = hall.open("rex", "house:eager", entries_close_at=in_seconds(60), **SHORT)
    no_deadline = hall.open("rex", "house:eager", **SHORT)
    submit("rex", checked=False)
    submit("rex", checked=False)
    hall.time.passes_while_down(60)
    submit("rex", checked=False)
    for number in checked_in_order:
        checks.run(Version.objects.get(number=number).pk)
    assert (version_that_plays(hall, path), version_that_plays(hall, no_deadline)) == (3, 4)


@pytest.mark.parametrize(("moved_by", "plays"), [(60, 3), (None, 3), (-2, 2), (-4, 1)])
def test_moving_a_deadline_lets_in_the_uploads_that_meet_the_new_one(hall, submit, moved_by, plays):
    submit("rex")
    path = hall.open("rex", "house:eager", entries_close_at=in_seconds(0.5), **SHORT)
    submit("rex")
    submit("rex")
    hall.organiser.ok("PATCH", path, {"entries_close_at": moved_by and in_seconds(moved_by)})
    assert version_that_plays(hall, path) == plays


def test_a_deadline_moved_to_before_an_upload_shuts_it_out(hall, submit):
    submit("rex")
    path = hall.open("rex", "house:eager", **SHORT)
    submit("rex")
    hall.organiser.ok("PATCH", path, {"entries_close_at": in_seconds(-2)})
    assert version_that_plays(hall, path) == 1


def test_with_no_deadline_the_start_freezes_and_a_final_keeps_the_versions(hall, submit):
    submit("rex"), submit("max")
    hall.bots("slow")
    league = hall.start("rex", "slow", "max", matches_per_pairing=1, options={"max_moves": 30})
    final = hall.open(format="knockout", qualify={"from": league.split("/")[-1], "top": 3}, **SHORT)
    submit("rex")
    hall.organiser.ok("DELETE", f"{league}/entries/slow")
    for match in hall.live():
        hall.resign(match, "slow")
    hall.wait(1)
    assert version_that_plays_in(final) == version_that_plays_in(league) == {"#1"}
    assert hall.standings(league)["rex"]["strength"]


def version_that_plays_in(path):
    return set(
        Seat.objects.filter(match__tournament=path.split("/")[-1], player__name="rex").values_list("version", flat=True)
    )


def test_the_organiser_alone_downloads_the_code_once_it_is_frozen(hall, staff, submit):
    owner = submit("rex", code="def choose(turn): return 'draw'  # in time\n")
    submit("tiny")
    path = hall.open("rex", "tiny", "house:eager", hosted_only=True, entries_close_at=in_seconds(5))
    problem(hall.organiser.get(f"{path}/code"), 409, "conflict")
    hall.time.passes(5)
    submit("rex", code="def choose(turn): return 'draw'  # late\n")
    for other in (owner, staff):
        problem(other.get(f"{path}/code"), 403, "forbidden")
    problem(hall.organiser.get(f"{hall.open('rex', entries_close_at=in_seconds(0.1))}/code"), 409, "conflict")

    archive = zipfile.ZipFile(io.BytesIO(hall.organiser.get(f"{path}/code").content))
    assert archive.namelist() == ["owner-of-rex/rex/bot.py", "owner-of-tiny/tiny/bot.wasm", "entrants.csv"]
    assert b"in time" in archive.read("owner-of-rex/rex/bot.py")
    rex, _ = csv.DictReader(io.StringIO(archive.read("entrants.csv").decode()))
    assert (rex["version"], rex["sha256"]) == ("#1", owner.ok("GET", "/bots/rex/versions/1")["sha256"])


def test_hosted_matches_are_dealt_as_the_workers_finish_them(hall, submit):
    names = [f"bot{number}" for number in range(10)]
    for name in names:
        submit(name)
    path = hall.open(*names, **SHORT)
    hall.organiser.ok("POST", f"{path}/start")
    for _ in range(2):
        runner.run_due(thorough=True)
    assert len(hall.live()) == dealing.WORKER_LOAD
    assert all(match.unattended for match in hall.live())
    hall.tasks.run()
    assert hall.get(path)["progress"] == {"done": 45, "total": 45}


def test_a_hosted_only_tournament_waits_while_hosting_is_off(hall, submit, settings):
    submit("rex")
    path = hall.open("rex", "house:eager", hosted_only=True, starts_at=in_seconds(1), **SHORT)
    settings.HOSTING = False
    hall.wait(120)
    assert hall.get(path)["status"] == "open"
    settings.HOSTING = True
    hall.wait(60)
    assert hall.standings(path)["rex"]["absences"] == 0
    assert Match.objects.get().status == "finished"


def test_two_versions_of_one_bot_duel(hall, submit, visit):
    submit("rex")
    owner = submit("rex")
    terms = {"name": "v2?", "game": "uno-flip", "format": "duel", "options": {"max_moves": 4}, "matches_per_pairing": 2}
    path = f"/tournaments/{owner.ok('POST', '/tournaments', terms | {'entrants': ['rex@2', 'rex@1']})['id']}"
    submit("rex")
    owner.ok("POST", f"{path}/start")
    hall.tasks.run()
    assert (hall.get(path)["entrants"], hall.get(path)["duel"]["matches"]) == (["rex@2", "rex@1"], 2)
    assert version_that_plays_in(path) == {"#1", "#2"}
    for entrants, format in ((["rex@2", "rex@9"], "duel"), (["rex@2", "rex@x"], "duel"), (["rex@2"], "swiss")):
        problem(owner.post("/tournaments", json=terms | {"entrants": entrants, "format": format}), 400, "invalid")

    asked = {"bot": "rex", "game": "flip", "first": 3, "second": 1}
    offered = visit(owner).get("/bots/rex").context["duel_form"]
    assert '<option value="3">' in str(offered["first"])
    assert " selected>" in str(offered["second"])
    assert "Is rex@3 stronger than rex@1?" in visit(owner).submit("/tournaments/version-duel", **asked).text
    assert "Only rex or its owner" in visit(hall.organiser).submit("/tournaments/version-duel", **asked).text
