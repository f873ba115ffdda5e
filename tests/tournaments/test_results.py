import csv
import io

import pytest

from players.models import Player
from ratings.models import Rating
from tests.support.clients import problem
from tournaments.services import tournaments


def test_a_swiss_of_64_finishes_with_no_pairing_repeated(hall):
    owner = Player.objects.get(name="ada")
    field = [Player.objects.create(name=f"bot{n}", kind="bot", owner=owner) for n in range(64)]
    terms = {"matches_per_pairing": 1, "options": {"max_moves": 1}, "entrants": [bot.name for bot in field]}
    path = f"/tournaments/{tournaments.create(owner, 'Open', 'uno-flip', 'swiss', **terms).pk}"
    hall.organiser.ok("POST", f"{path}/start")
    Player.objects.update(online_until="2999-01-01T00:00Z")
    hall.tasks.run()
    for _ in range(6):
        hall.wait(23)  # the clock plays each match's one move
    assert (hall.get(path)["status"], hall.get(path)["progress"]) == ("finished", {"done": 192, "total": 192})
    assert len(hall.api.all(f"{path}/cross-table")) == 64 * 6


def test_a_swiss_gives_byes_and_ranks_by_points_then_buchholz(hall):
    hall.bots("aa", "bb", "cc")
    path = hall.start("aa", "bb", "cc", format="swiss", rounds=3, matches_per_pairing=1)
    assert hall.play_out(path, ["cc", "bb", "aa"])["progress"] == {"done": 3, "total": 3}
    table = [(row["player"], row["points"], row["byes"], row["played"]) for row in hall.standings(path).values()]
    assert table == [("cc", 3, 1, 2), ("bb", 2, 1, 2), ("aa", 1, 1, 2)]
    assert hall.standings(path)["cc"]["tie_breaks"] == {"points": 3, "buchholz": 6, "sonneborn_berger": 3, "wins": 2}


def test_a_knockout_is_seeded_by_rating_and_shows_its_bracket(hall):
    hall.bots("low", "mid", "top")
    hall.rated_match("top", "low")
    hall.tasks.run()
    path = hall.start("low", "mid", "top", format="knockout")
    assert hall.get(path)["entrants"] == ["top", "mid", "low"]
    assert hall.play_out(path, ["low", "top", "mid"])["progress"] == {"done": 4, "total": 4}
    first, final = hall.api.all(f"{path}/bracket")
    assert [series["players"] for series in first["series"]] == [["top", None], ["mid", "low"]]
    assert final["series"] == [{"players": ["top", "low"], "points": [0, 2], "played": 2, "winner": "low"}]
    assert list(hall.standings(path)) == ["low", "top", "mid"]


@pytest.mark.parametrize(("best_first", "verdict"), [(["new", "old"], "h1"), (["old", "new"], "h0")])
def test_a_duel_stops_when_its_test_decides_and_is_never_rated(hall, bob, best_first, verdict):
    hall.bots("new", "old", owner=bob)
    path = hall.start("new", "old", format="duel", sprt={"elo1": 200})
    done = hall.play_out(path, best_first)
    assert (done["status"], done["duel"]["verdict"], done["progress"]["total"]) == ("finished", verdict, 8)
    assert (done["duel"]["elo"]["low"] > 0) == (verdict == "h1")
    assert [(point["matches"], point["verdict"]) for point in hall.api.all(f"{path}/duel")] == [(0, None), (8, verdict)]
    assert hall.api.all("/ratings/ledger") == []


def test_a_duel_with_a_bot_that_is_away_stops_undecided(hall):
    hall.bots("away", online=False)
    path = hall.start("house:eager", "away", format="duel")
    hall.wait(30)
    done = hall.get(path)
    assert (done["status"], done["duel"]["llr"], done["duel"]["verdict"]) == ("finished", 0, None)
    assert "away" in done["note"]


def test_a_new_version_keeps_its_points_but_its_strength_is_measured_afresh(hall, bob):
    hall.bots("rex", owner=bob, version="1", max_matches=1)
    hall.bots("rival")
    path = hall.start("rex", "rival", matches_per_pairing=6)
    for _ in range(4):
        hall.resign(*hall.live(), "rex")
        hall.tasks.run()
    bob.ok("PATCH", "/bots/rex", {"version": "2"})
    hall.play_out(path, ["rex", "rival"])
    rex = hall.standings(path)["rex"]
    assert (rex["points"], rex["rank"], rex["version"]) == (2, 2, "2")
    assert rex["strength"]["value"] > 1500


def test_a_voided_match_is_played_again_while_its_round_lasts_and_afterwards_is_struck_out(hall, staff):
    hall.bots("aa", "bb")
    path = hall.start("aa", "bb")
    first = hall.live()[0]
    hall.resign(first, "aa")
    hall.tasks.run()
    problem(hall.organiser.post(f"/matches/{first.id}/void"), 403, "forbidden")
    staff.ok("POST", f"/matches/{first.id}/void")
    hall.tasks.run()
    assert (hall.get(path)["progress"]["done"], hall.standings(path)["bb"]["points"]) == (0, 0)
    last = hall.live()[-1]
    hall.play_out(path, ["aa", "bb"])
    staff.ok("POST", f"/matches/{last.id}/void")
    assert (hall.standings(path)["aa"]["points"], hall.get(path)["progress"]) == (1, {"done": 2, "total": 2})
    assert Rating.objects.get(player__name="aa").matches == 1


def test_a_bracket_stands_when_an_old_match_is_voided_though_the_rating_goes(hall, staff):
    hall.bots("aa", "bb")
    path = hall.start("aa", "bb", format="knockout", matches_per_pairing=1)
    (match,) = hall.live()
    hall.play_out(path, ["bb", "aa"])
    staff.ok("POST", f"/matches/{match.id}/void")
    assert list(hall.standings(path)) == ["bb", "aa"]
    assert hall.api.all("/ratings", game="uno-flip") == []


def test_standings_come_as_csv_in_which_names_stay_text(hall):
    hall.bots("1e5", version='=HYPERLINK("x","y")')
    path = hall.start("1e5", "house:eager", matches_per_pairing=1)
    hall.play_out(path, ["house:eager", "1e5"])
    response = hall.api.get(f"{path}/standings?format=CSV")
    assert response.headers["content-type"].startswith("text/csv")
    winner, loser = csv.DictReader(io.StringIO(response.text))
    assert (winner["rank"], winner["player"], winner["points"]) == ("1", "house:eager", "1")
    assert (loser["player"], loser["version"]) == ("'1e5", '\'=HYPERLINK("x","y")')
