"""A result is what the rules and the page say that it is."""

import re

import pytest
from django.db import transaction

from cardhall.rules import GAMES
from common.admin.display import url_of
from games.models import Match
from players.models import Player
from tests.support.clients import problem
from tournaments.models import Schedule, Tournament
from tournaments.selectors import lists
from workflows import accounts


def words(page, start="<main"):
    return " ".join(re.sub(r"<[^>]+>", " ", page[page.index(start) :]).split())


def test_a_withdrawn_bot_does_not_win_a_final_against_one_that_is_offline(hall, visit):
    hall.bots("first", "second", online=False)
    path = hall.start("first", "second", format="knockout")
    hall.clients["first"].ok("DELETE", f"{path}/entries/first")
    hall.wait(31)
    assert hall.api.all(f"{path}/bracket")[-1]["series"][0]["winner"] == "second"
    assert list(hall.standings(path)) == ["second", "first"]
    assert "1 first withdrew 0 2 second by walkover 2" in words(visit().read(path))


def test_no_one_goes_through_from_a_semi_final_that_neither_came_to(hall, visit):
    hall.bots("away", "gone", online=False)
    hall.bots("good", "poor")
    path = hall.start("away", "good", "poor", "gone", format="knockout")
    hall.play_out(path, ["good", "poor"])
    hall.wait(31, "good")
    assert hall.get(path)["status"] == "finished"
    assert list(hall.standings(path)) == ["good", "poor", "away", "gone"]
    assert "Final No one came 2 good" in words(visit().read(path))


def test_a_bye_does_not_lift_an_absent_bot_above_one_that_played(hall):
    hall.bots("away", online=False)
    hall.bots("good", "poor")
    path = hall.start("away", "good", "poor", format="knockout")
    hall.play_out(path, ["good", "poor"])
    hall.wait(31, "good")
    assert list(hall.standings(path)) == ["good", "poor", "away"]


def test_a_final_that_no_one_came_to_has_no_winner(hall):
    hall.bots("away", "gone", online=False)
    path = hall.start("away", "gone", format="knockout")
    hall.wait(31)
    assert hall.api.all(f"{path}/bracket")[-1]["series"][0]["winner"] is None
    assert "no winner" in hall.get(path)["note"]


@pytest.mark.parametrize(
    ("format", "finished", "said", "points_after"),
    [
        ("knockout", True, "stays in the bracket and the standings", 2),
        ("round_robin", True, "scores nothing", 2),
        ("round_robin", False, "will deal this match again", 0),
    ],
)
def test_voiding_does_what_its_confirmation_says(hall, admin_site, visit, format, finished, said, points_after):
    hall.bots("aa", "bb")
    path = hall.start("aa", "bb", format=format, matches_per_pairing=3)
    match = hall.live()[0]
    hall.resign(match, "bb")
    hall.tasks.run()
    if finished:
        hall.play_out(path, ["aa", "bb"])
    assert said in admin_site.page(f"{url_of(Match, match.pk)}void/").text
    admin_site.do(match, "void")
    hall.tasks.tick()
    assert hall.standings(path)["aa"]["points"] == points_after
    assert ("the bracket stands" in visit().read(path)) == (format == "knockout")


def test_an_organiser_who_is_gone_leaves_nothing_open(hall):
    hall.bots("aa", "bb")
    waiting, running = hall.open("aa"), hall.start("aa", "bb")
    terms = {"game": "flip", "format": "swiss"}
    hall.organiser.ok("POST", "/schedules", {"name": "Club", "cron": "@daily", "tournament": terms})
    accounts.close_account(Player.objects.get(name="ada"))
    assert (hall.get(waiting)["status"], hall.get(running)["status"]) == ("cancelled", "running")
    assert "organiser" in hall.get(waiting)["note"]
    assert not Schedule.objects.exclude(next_at=None).exists()


def test_a_schedule_made_by_staff_outlives_their_account(staff, league):
    staff.ok("DELETE", "/me")
    assert not Schedule.objects.get().paused


def test_one_owners_bots_are_not_said_to_be_rated(hall, bob, visit):
    hall.bots("twin1", "twin2", owner=bob)
    hall.bots("rival")

    def rated(path):
        return words(visit().read(path), '<dd id="rated"')

    path = hall.open("twin1", "twin2")
    assert rated(path).startswith("Not with these entrants")
    hall.organiser.ok("POST", f"{path}/start")
    assert rated(path).startswith("No Every table seats two bots of one owner")
    assert not hall.get(path)["rated"]
    assert rated(hall.open("twin1", "twin2", "rival")).startswith("In part")
    assert rated(hall.start("twin1", "twin2", "rival")).startswith("All but 2 of its matches")
    assert rated(hall.open("twin1", "rival")).startswith("Yes")


def test_a_duel_counts_only_the_matches_of_the_present_versions(hall, bob, visit):
    hall.bots("new", "old", owner=bob, version="1")
    path = hall.start("new", "old", format="duel", sprt={"elo1": 100})

    def lose_all(name):
        for match in hall.live():
            hall.resign(match, name)
        hall.tasks.run()

    lose_all("new")
    assert hall.get(path)["duel"]["matches"] == 8
    bob.ok("PATCH", "/bots/new", {"version": "2"})
    assert (hall.get(path)["duel"]["matches"], hall.get(path)["duel"]["llr"]) == (0, 0)
    lose_all("old")  # these were dealt to version 1
    lose_all("old")
    duel, page = hall.get(path)["duel"], visit().read(path)
    assert (duel["matches"], duel["elo"]["value"] > 0) == (8, True)
    assert "Elo after 8 matches" in page
    assert "started again" in page
    assert [point["matches"] for point in hall.api.all(f"{path}/duel")] == [0, 8]


def test_walkovers_are_named_wherever_they_count(hall, visit):
    hall.bots("away", online=False)
    path = hall.start("away", "house:eager", matches_per_pairing=4)
    hall.wait(31)
    page = words(visit().read(path))
    for said in ("4 lost by walkover", "4 won by walkover", "Walkover: away was offline", "No cards have been dealt"):
        assert said in page
    (entry,) = lists.walkovers(Player.objects.get(name="away"), None)
    assert (entry.tournament.name, entry.absences) == ("Cup", 4)


def test_a_swiss_page_shows_its_rounds_byes_and_tie_breaks(hall, visit):
    hall.bots("aa", "bb", "cc")
    path = hall.start("aa", "bb", "cc", format="swiss", rounds=3, matches_per_pairing=1)
    assert "Round 1 of 3." in words(visit().read(path))
    hall.play_out(path, ["cc", "bb", "aa"])
    page = words(visit().read(f"{path}?round=1"))
    assert "Points Buchholz Sonneborn–Berger" in page
    assert "1 cc by owner-of-cc 1 bye 3 6 3 2–0–0" in page
    assert "aa 0 bb 1 bb won cc 1 Bye" in page
    for odd in ("0", "99", "x", "²", "9" * 5000):
        assert "Round 3" in visit().read(f"{path}?round={odd}")


def test_a_knockouts_standings_show_the_rounds_won_that_order_them(hall, visit):
    hall.bots("aa", "bb", "cc")
    path = hall.start("aa", "bb", "cc", format="knockout", matches_per_pairing=1)
    hall.play_out(path, ["aa", "bb", "cc"])
    page = words(visit().read(path))
    assert "Ranked by rounds won, then points" in page
    assert "1 aa by owner-of-aa 2 1 1–0–0" in page


def test_a_game_that_is_no_longer_installed_breaks_no_list_page_or_sweep(
    hall, staff, league, admin_site, visit, caplog
):
    hall.bots("aa", "bb", online=False)
    running, waiting = hall.start("aa", "bb", format="swiss"), hall.open("house:eager", "house:random")
    sound = hall.open("house:eager", "house:random", options={"max_moves": 4})
    with transaction.atomic():
        Tournament.objects.exclude(pk=sound.split("/")[-1]).update(game="whist")
        Schedule.objects.update(game="whist")
    assert "whist" not in GAMES
    hall.organiser.ok("POST", f"{sound}/start")
    hall.wait(86_400)
    assert [hall.get(path)["status"] for path in (running, waiting, sound)] == ["running", "open", "finished"]
    assert "no longer installed" in hall.get(f"/schedules/{league.pk}")["note"]
    assert not [record for record in caplog.records if record.levelname == "ERROR"]

    organiser = visit(hall.organiser)
    for path in (
        "/",
        "/tournaments",
        running,
        waiting,
        f"{waiting}/edit",
        f"{waiting}/enter",
        f"/schedules/{league.pk}",
    ):
        organiser.read(path)
    for path in ("/tournaments", "/schedules", f"{running}/standings", f"/schedules/{league.pk}/standings"):
        hall.api.all(path)
    assert len(admin_site.rows(Tournament)) == 3
    admin_site.page(admin_site.get(f"{url_of(Schedule, league.pk)}edit/").url)
    problem(hall.organiser.post(f"{waiting}/start"), 409, "conflict")
    problem(hall.clients["aa"].post(f"{waiting}/entries", json={"bot": "aa"}), 409, "conflict")
    assert hall.organiser.ok("POST", f"{running}/cancel")["status"] == "cancelled"
