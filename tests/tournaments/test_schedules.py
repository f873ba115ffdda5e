import csv
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
from django.db import connection
from django.utils import timezone

from cardhall.rules import GAMES
from common import limits
from tests.support.clients import problem
from tournaments.league import ensure_house_league
from tournaments.models import Schedule, Tournament
from tournaments.services import schedules

TERMS = {"game": "uno-flip", "format": "round_robin", "options": {"max_moves": 4}, "matches_per_pairing": 1}
HOUSE = ["house:eager", "house:random"]


@pytest.fixture
def every_minute(hall, staff):
    hall.time.passes(60 - timezone.now().second)

    def create(entrants=HOUSE, terms=TERMS, **more):
        body = {"name": "Blitz", "cron": "* * * * *", "tournament": {**terms, "entrants": entrants}, **more}
        return f"/schedules/{staff.ok('POST', '/schedules', body)['id']}"

    return create


def test_each_slot_runs_a_tournament_of_the_standing_entries(hall, every_minute):
    path = every_minute()
    (rex,) = hall.bots("rex")
    hall.wait(59)
    assert not Tournament.objects.exists()
    hall.wait(1)
    rex.ok("POST", f"{path}/entries", {"bot": "rex"})
    hall.wait(60)
    second, first = hall.api.all("/tournaments", schedule=path.split("/")[-1])
    assert (first["status"], first["entrant_count"], second["entrant_count"]) == ("finished", 2, 3)
    assert datetime.fromisoformat(second["slot"]) == timezone.now()
    rex.ok("DELETE", f"{path}/entries/rex")
    assert [entry["bot"] for entry in rex.all(f"{path}/entries")] == HOUSE


def test_one_run_makes_up_for_any_downtime(hall, every_minute):
    every_minute()
    hall.time.passes_while_down(3600)
    for _ in range(3):
        hall.wait(1)
    assert Tournament.objects.count() == 1


def test_a_slot_is_skipped_while_the_last_run_goes_on(hall, staff, every_minute):
    hall.bots("rex")
    path = every_minute(["house:eager"], TERMS | {"options": None, "clock": {"move_seconds": 999}}, duration_minutes=2)
    problem(staff.post(f"{path}/run"), 409, "conflict")
    hall.clients["rex"].ok("POST", f"{path}/entries", {"bot": "rex"})
    hall.wait(60, "rex")
    hall.wait(60, "rex")
    assert Tournament.objects.count() == 1
    assert "still running" in hall.get(path)["note"]
    problem(staff.post(f"{path}/run"), 409, "conflict")
    hall.wait(60, "rex")
    assert sorted(Tournament.objects.values_list("status", flat=True)) == ["finished", "running"]


def test_many_schedulers_start_a_slot_once(hall, every_minute):
    every_minute()
    hall.time.passes(60)

    def sweep(_):
        schedules.sweep()
        connection.close()

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(sweep, range(6)))
    assert Tournament.objects.count() == 1
    assert Schedule.objects.get().note == ""


def test_a_paused_schedule_misses_its_slots_but_can_be_run_by_hand(hall, staff, every_minute):
    path = every_minute()
    assert staff.ok("POST", f"{path}/pause")["paused"]
    hall.wait(600)
    assert staff.ok("POST", f"{path}/run")["status"] == "running"
    assert not staff.ok("POST", f"{path}/resume")["paused"]
    hall.wait(59)
    assert Tournament.objects.count() == 1
    hall.wait(1)
    staff.ok("DELETE", path)
    assert Tournament.objects.count() == 2


def test_a_change_moves_the_next_slot_into_the_new_zone(staff, every_minute):
    change = {"cron": "@daily", "timezone": "asia/kolkata", "tournament": {"game": "flip", "format": "swiss"}}
    changed = staff.ok("PATCH", every_minute(), change)
    assert (changed["timezone"], changed["tournament"]["format"]) == ("Asia/Kolkata", "swiss")
    assert datetime.fromisoformat(changed["next_at"]).astimezone(UTC).strftime("%H:%M") == "18:30"


def test_only_its_organiser_changes_a_schedule_and_its_faults_are_named(ada, staff, every_minute):
    path, body = every_minute(), {"name": "N", "cron": "0 9 * * *", "tournament": TERMS}
    for method, where in [("PATCH", path), ("DELETE", path)]:
        problem(ada.request(method, where, json=body), 403, "forbidden")
    for verb in ("pause", "resume", "run"):
        problem(ada.post(f"{path}/{verb}"), 403, "forbidden")
    for wrong, fields in [
        ({"cron": "daily", "timezone": "Paris"}, ["cron", "timezone"]),
        ({"tournament": TERMS | {"rounds": 2}}, ["tournament.rounds"]),
        ({"tournament": TERMS | {"starts_at": None}}, ["tournament.starts_at"]),
    ]:
        assert list(problem(staff.post("/schedules", json=body | wrong), 400, "invalid")["errors"]) == fields


def test_the_league_is_founded_once_and_stays_as_the_operator_leaves_it(hall, staff):
    assert ensure_house_league()
    running = hall.api.all("/tournaments", status="running")
    assert sorted(each["game"] for each in running if each["rated"]) == sorted(GAMES)
    paused, deleted, *_ = hall.api.all("/schedules")
    staff.ok("POST", f"/schedules/{paused['id']}/pause")
    staff.ok("DELETE", f"/schedules/{deleted['id']}")
    assert not ensure_house_league()
    assert [each["paused"] for each in hall.api.all("/schedules")] == [True] + [False] * (len(GAMES) - 2)
    assert Tournament.objects.count() == len(GAMES)


def club(client, **terms):
    body = {"name": "Club", "cron": "* * * * *", "tournament": {**TERMS, "entrants": HOUSE, **terms}}
    return client.post("/schedules", json=body)


def test_a_person_runs_a_few_schedules_of_their_own(hall, bob, monkeypatch):
    monkeypatch.setattr(limits, "SCHEDULES_PER_PERSON", 1)
    (rex,) = hall.bots("rex")
    path = f"/schedules/{club(bob, entry_code='sesame').json()['id']}"
    problem(club(bob), 413, "too_large")
    problem(club(rex), 403, "forbidden")
    problem(rex.post(f"{path}/entries", json={"bot": "rex"}), 403, "forbidden")
    rex.ok("POST", f"{path}/entries", {"bot": "rex", "entry_code": "sesame"})
    bob.ok("DELETE", f"{path}/entries/rex")
    changed = bob.ok("PATCH", path, {"tournament_changes": {"description": "Hello"}})["tournament"]
    assert (changed["description"], changed["entry_code"], changed["options"]["max_moves"]) == ("Hello", "sesame", 4)
    assert bob.ok("POST", f"{path}/run")["creator"] == "bob"
    bob.ok("DELETE", path)
    assert club(bob).status_code == 201


def test_a_persons_schedule_is_within_the_quotas(hall, bob, monkeypatch):
    monkeypatch.setattr(limits, "RATED_MATCHES_PER_DAY", 1)
    monkeypatch.setattr(limits, "LIVE_TOURNAMENTS", 1)
    first, second = (
        f"/schedules/{club(bob, entrants=[], options=None, matches_per_pairing=3).json()['id']}" for _ in "12"
    )
    for bot in hall.bots("aa", "bb"):
        for path in (first, second):
            bot.ok("POST", f"{path}/entries", {"bot": "me"})
    bob.ok("POST", f"{first}/run")
    hall.tasks.run()
    assert sorted(match.rated for match in hall.live()) == [False, False, True]
    Schedule.objects.update(next_at=timezone.now())
    schedules.sweep()
    assert "open or running" in hall.get(second)["note"]


def test_replacing_the_terms_of_a_private_schedule_does_not_publish_it(hall, bob):
    path = f"/schedules/{club(bob, private=True, entry_code='sesame').json()['id']}"
    changed = bob.ok("PATCH", path, {"tournament": TERMS})["tournament"]
    assert (changed["private"], changed["entry_code"]) == (True, "sesame")


def test_the_season_table_adds_up_the_runs(hall, bob, visit):
    path = f"/schedules/{club(bob, entrants=[], options=None, matches_per_pairing=2).json()['id']}"
    aa, bb, cc = hall.bots("aa", "bb", "cc")
    assert hall.api.all(f"{path}/standings") == []
    for newcomers, best_first in (([aa, bb], ["aa", "bb"]), ([cc], ["bb", "cc", "aa"])):
        for bot in newcomers:
            bot.ok("POST", f"{path}/entries", {"bot": "me"})
        run = bob.ok("POST", f"{path}/run")["id"]
        hall.tasks.run()
        hall.play_out(f"/tournaments/{run}", best_first)
    columns = ("rank", "player", "owner", "runs", "played", "points")
    expected = [(1, "bb", "owner-of-bb", 2, 6, 4), (2, "aa", "owner-of-aa", 2, 6, 2), (2, "cc", "owner-of-cc", 1, 4, 2)]
    assert [tuple(row[name] for name in columns) for row in hall.api.all(f"{path}/standings")] == expected
    sheet = csv.DictReader(io.StringIO(hall.api.get(f"{path}/standings?format=csv").text))
    assert [[row[name] for name in columns] for row in sheet] == [list(map(str, row)) for row in expected]
    assert [row.entry.name for row, _ in visit().get(path).context["season"]] == ["bb", "aa", "cc"]
