"""The gauntlet's terms, dealing and marks. test_course.py runs real Python bots, beside `cardhall gauntlet`."""

import csv
import io

import pytest

from cardhall.gauntlet import default_opponents
from games.models import Match
from hosting.models import Version
from tests.support.clients import problem
from tests.support.handing_in import give_an_extension
from tests.support.hosting import upload
from tests.support.sandbox import component
from tournaments.models import Entry, Tournament
from tournaments.services import gauntlets, runner

SEED = "5e" * 32
GAUNTLET = {"format": "gauntlet", "game": "uno", "opponents": ["house:eager"], "matches_per_pairing": 2}
TINY = GAUNTLET | {"options": {"max_moves": 4}}
ONE_ROUND = GAUNTLET | {"options": {"target_score": 1}, "seed": SEED}


def test_the_defaults_are_about_400_unrated_matches_against_the_quick_house_bots(ada, bob):
    made = ada.ok("POST", "/tournaments", {"name": "Marks", "game": "uno", "format": "gauntlet", "hosted_only": False})
    assert (made["opponents"], made["hosted_only"], made["rated"]) == (default_opponents("uno"), True, False)
    assert 380 <= made["forecast"]["matches"] == made["matches_per_pairing"] * len(made["opponents"]) <= 400
    path = f"/tournaments/{made['id']}"
    assert (len(made["seed"]), bob.ok("GET", path)["seed"]) == (64, None)
    changed = ada.ok("PATCH", path, {"opponents": ["HOUSE:eager"], "max_entrants": 200})
    assert (changed["opponents"], changed["matches_per_pairing"], changed["seed"]) == (
        ["house:eager"],
        400,
        made["seed"],
    )
    changed = ada.ok("PATCH", path, {"format": "swiss"})
    assert (changed["opponents"], changed["matches_per_pairing"], changed["seed"]) == ([], 2, None)
    assert Tournament.objects.get().seed == ""


@pytest.mark.parametrize(
    ("field", "terms"),
    [
        ("matches_per_pairing", {"matches_per_pairing": 3}),
        ("matches_per_pairing", {"matches_per_pairing": 4002}),
        ("seed", {"seed": "42"}),
        ("seed", {"seed": SEED, "format": "swiss", "opponents": None}),
        ("rated", {"rated": True}),
        ("opponents", {"format": "swiss"}),
        *(("opponents", {"opponents": [name]}) for name in ("house:nobody", "nobody", "rex", "remote", "ada")),
        ("opponents", {"opponents": ["house:eager", "House:Eager"]}),
    ],
)
def test_terms_that_a_gauntlet_cannot_have_are_refused_by_name(ada, submit, field, terms):
    submit("rex")
    ada.new_bot("remote")
    refused = ada.post("/tournaments", json={"name": "Marks", **GAUNTLET, **terms})
    assert refused.status_code == 400
    assert field in refused.json()["errors"]


@pytest.mark.parametrize("seats", [2, 3])
def test_a_mark_does_not_depend_on_who_else_entered_and_equal_marks_share_a_rank(hall, submit, seats):
    submit("rex"), submit("twin")
    terms = ONE_ROUND | {"table_size": seats, "matches_per_pairing": seats, "options": {"max_moves": 12}}
    alone = hall.standings(hall.start("rex", **terms))["rex"]
    path = hall.start("house:tactician", "twin", "rex", **terms)
    rows = hall.standings(path)
    for name in ("rex", "twin"):
        assert {key: rows[name][key] for key in ("rank", "points", "share", "against")} == {
            key: alone[key] for key in ("rank", "points", "share", "against")
        }
    assert (alone["played"], rows["rex"]["too_close"], rows["house:tactician"]["yardstick"]) == (seats, ["twin"], True)
    pairings = [each for each in hall.api.all(f"{path}/pairings") if "rex" in each["players"]]
    assert [each["players"].index("rex") for each in pairings] == list(range(seats))
    assert Match.objects.values("seed").distinct().count() == 1


def test_the_marks_say_who_clearly_beat_a_reference_and_who_plays_like_a_house_bot(hall, submit, visit):
    submit("rex")
    like = {"bot": "house:master", "share": 0.98}
    Version.objects.update(plays_like={"uno": like})
    path = hall.start("rex", "house:tactician", **TINY | {"matches_per_pairing": 2})
    for entry in Entry.objects.select_related("player"):  # as if one had won 40 matches, and the other lost them
        Entry.objects.filter(pk=entry.pk).update(
            record=entry.record | {"parts_by_leg": [5040 * (entry.player.name == "rex")] * 40}
        )
    rex = hall.standings(path)["rex"]
    assert (rex["plays_like"], rex["clearly_above"]) == (like, ["house:tactician"])
    assert rex["against"]["house:eager"]["clearly_beaten"]
    marks = {
        row["player"]: row for row in csv.DictReader(io.StringIO(hall.api.get(f"{path}/standings?format=csv").text))
    }
    wanted = ("share", "plays_like", "against house:eager", "clearly beat house:eager", "clearly above house:tactician")
    assert [marks["rex"][name] for name in wanted] == ["1.0000", "house:master", "40", "true", "true"]
    assert marks["house:tactician"]["clearly beat house:eager"] == "false"
    page = visit().read(path)
    assert "<b>1</b> of 1 clearly beat house:eager" in page
    assert "Plays like house:master (98%)" in page


def test_the_organisers_opponent_is_frozen_and_a_regrade_meets_the_same_version(hall, submit):
    submit("rex"), submit("max")
    hall.organiser.new_bot("examiner", max_matches=1)
    upload(hall.organiser, "examiner", component())
    hall.tasks.run()
    terms = TINY | {"opponents": ["examiner"], "seed": SEED, "fuel": 50_000_000}
    path = hall.start("rex", "max", **terms)
    upload(hall.organiser, "examiner", component(answer="pass"))
    regrade = hall.open(**terms, qualify={"from": path.split("/")[-1], "top": 50})
    hall.wait(1)
    assert hall.get(regrade)["progress"] == {"done": 4, "total": 4}
    states = [state for match in Match.objects.all() for state in match.seat_states]
    assert {state.version for state in states} == {"#1"}
    assert {(state.hosted["allowance"], state.hosted["bank"]) for state in states} == {(50_000_000, 500_000_000)}
    problem(hall.organiser.delete("/bots/examiner/versions/1/code"), 409, "conflict")


def deal_without_playing(hall, path):
    hall.organiser.ok("POST", f"{path}/start")
    runner.run_due()
    hall.tasks.sent.clear()


def test_it_deals_only_what_the_workers_can_hold_and_tells_the_organiser_what_is_left(hall, submit, visit):
    owner = submit("rex")
    path = hall.open("rex", "house:tactician", **TINY | {"matches_per_pairing": 400})
    deal_without_playing(hall, path)
    assert Tournament.objects.get().pairings.count() == len(hall.live()) == gauntlets.WORKER_LOAD
    assert hall.get(path)["progress"] == {"done": 0, "total": 800}
    assert "400 matches left" in visit(hall.organiser).read(path)
    assert "Waiting for" not in visit(owner).read(path)


def test_an_entry_that_is_held_plays_the_same_deals_later_and_the_gauntlet_waits_for_it(hall, submit):
    submit("rex"), submit("late")
    path = hall.open("rex", "late", **TINY)
    give_an_extension(path, "late")
    hall.organiser.ok("POST", f"{path}/start")
    hall.tasks.run()
    assert (hall.get(path)["status"], hall.get(path)["progress"]) == ("running", {"done": 2, "total": 4})
    hall.time.passes(60)
    runner.run(path.split("/")[-1])
    hall.tasks.run()
    assert hall.get(path)["status"] == "finished"
    assert hall.standings(path)["late"]["against"] == hall.standings(path)["rex"]["against"]


def test_a_late_bot_that_withdraws_is_told_that_it_cannot_come_back(hall, submit):
    submit("rex"), submit("late")
    path = hall.open("rex", "late", **TINY)
    give_an_extension(path, "late")
    hall.organiser.ok("POST", f"{path}/start")
    hall.clients["late"].ok("DELETE", f"{path}/entries/late")
    again = hall.clients["late"].post(f"{path}/entries", json={"bot": "late"})
    assert "can't come back" in problem(again, 409, "conflict")["detail"]


def test_a_void_match_is_dealt_again_with_its_own_deal_and_a_leaver_loses_the_rest(hall, submit, staff, monkeypatch):
    monkeypatch.setattr(gauntlets, "WORKER_LOAD", 2)
    submit("rex"), submit("gone")
    path = hall.open("rex", "gone", **TINY | {"matches_per_pairing": 4})
    deal_without_playing(hall, path)
    void = hall.live()[1]
    staff.ok("POST", f"/matches/{void.id}/void")
    hall.clients["gone"].ok("DELETE", f"{path}/entries/gone")
    hall.wait(120)
    rows = hall.standings(path)
    assert (rows["rex"]["played"], rows["gone"]["absences"], rows["gone"]["share"]["value"]) == (4, 4, 0)
    assert Match.objects.filter(seed=void.seed, status="finished").count() == 2


def test_losing_an_opponent_cancels_it_and_gives_no_one_free_points(hall, submit):
    submit("rex")
    hall.organiser.new_bot("examiner")
    upload(hall.organiser, "examiner", component())
    hall.tasks.run()
    path = hall.open("rex", **TINY | {"opponents": ["examiner"], "matches_per_pairing": 100})
    deal_without_playing(hall, path)
    hall.organiser.ok("DELETE", "/bots/examiner")
    hall.wait(1)
    assert (hall.get(path)["status"], hall.get(path)["note"]) == (
        "cancelled",
        "Its opponent examiner was retired or suspended.",
    )


def test_each_run_of_a_schedule_has_new_deals(hall, submit):
    submit("rex")
    body = {"name": "Weekly", "cron": "@weekly", "tournament": TINY}
    assert hall.organiser.post("/schedules", json=body | {"tournament": TINY | {"seed": SEED}}).status_code == 400
    path = f"/schedules/{hall.organiser.ok('POST', '/schedules', body)['id']}"
    hall.clients["rex"].ok("POST", f"{path}/entries", {"bot": "rex"})
    Version.objects.update(plays_like={"uno": {"bot": "starter", "share": 1}})
    for _ in range(2):
        hall.organiser.ok("POST", f"{path}/run")
        hall.tasks.run()
    assert Match.objects.values("seed").distinct().count() == 2
    [season] = hall.api.all(f"{path}/standings")
    assert (season["played"], season["plays_like"]["bot"]) == (4, "starter")
