import csv

import pytest

from hosting.models import Version
from players import selectors as players
from players.models import Player
from players.services.house import add_if_missing
from ratings.models import HeadToHead, Ladder, Rating
from ratings.services import strengths
from tests.support.clients import problem


@pytest.fixture
def results(api, bob):
    """Enters head-to-head records for Flip, as `name, opponent, wins, losses`, and fits the ladder."""

    def player(name):
        if not (name.startswith("house:") or Player.objects.filter(name=name).exists()):
            bob.new_bot(name, version="=1")
        add_if_missing(name)
        return players.get(name)

    def enter(*records):
        for name, opponent, wins, losses in records:
            one, other = player(name), player(opponent)
            for own, rival, won, lost in ((one, other, wins, losses), (other, one, losses, wins)):
                Rating.objects.get_or_create(
                    game="flip", player=own, defaults={"rating": 1500 + 500 * won / (won + lost)}
                )
                pair = {"player": own, "version": own.version, "opponent": rival, "opponent_version": rival.version}
                two_seat = {"two_seat_matches": won + lost, "two_seat_points": won}
                HeadToHead.objects.create(game="flip", **pair, wins=won, losses=lost, **two_seat)
        Ladder.objects.update_or_create(game="flip", defaults={"revision": HeadToHead.objects.count()})
        strengths.fit_ladder("flip")
        return {row["player"]: row for row in api.all("/ratings", game="flip")}

    return enter


def test_the_scale_stays_put_as_hopeless_and_unbeaten_bots_join(results):
    before = results(("steady", "house:eager", 120, 80))["steady"]
    rows = results(("hopeless", "house:eager", 0, 200), ("unbeaten", "steady", 200, 0))
    assert before["strength"]["value"] == pytest.approx(1570, abs=1)
    assert rows["steady"]["strength"]["value"] == pytest.approx(1570, abs=5)
    assert rows["house:eager"]["strength"] == {"value": 1500, "low": 1500, "high": 1500}


def test_a_lucky_newcomer_tops_neither_the_page_nor_the_order_by_strength(results, api, visit):
    rows = results(("steady", "house:eager", 160, 40), ("lucky", "house:eager", 4, 0))
    assert rows["lucky"]["strength"]["value"] > rows["steady"]["strength"]["value"]
    assert (rows["lucky"]["rank"], rows["lucky"]["strength_rank"], rows["lucky"]["placed"]) == (1, 3, False)
    order = ["steady", "house:eager", "lucky"]
    assert [row["player"] for row in api.all("/ratings", game="flip", order="strength", limit=2)] == order
    page = visit().read("/ratings/flip")
    assert sorted(order, key=page.index) == order
    assert "Rank 3" in visit().read("/players/lucky")
    problem(api.get("/ratings?game=flip&order=strength&cursor=-1"), 400, "invalid")


def test_the_csv_has_the_whole_ladder_with_owners_and_keeps_text_as_text(results, visit):
    rows = results(("steady", "house:eager", 120, 80))
    response = visit().get("/api/v1/ratings?game=flip&format=csv&limit=1")
    bot, house = csv.DictReader(response.text.splitlines())
    assert response["Content-Disposition"] == 'attachment; filename="ladder-flip.csv"'
    assert (bot["player"], bot["owner"], bot["version"], house["owner"]) == ("steady", "bob", "'=1", "")
    assert float(bot["strength_low"]) == pytest.approx(rows["steady"]["strength"]["low"], abs=0.05)
    assert (rows["steady"]["owner"], rows["house:eager"]["owner"]) == ("bob", None)


def test_strength_comes_from_two_seat_matches_alone(hall):
    hall.bots("aa", "bb", "cc", "dd")
    hall.rated_match("aa", "bb")
    hall.wait(3)
    (before,) = hall.get("/players/aa")["ratings"]
    hall.rated_match("bb", "aa", "cc", "dd")
    hall.wait(3)
    (after,) = hall.get("/players/aa")["ratings"]
    assert after["strength"] == before["strength"] is not None
    assert after["rating"] < before["rating"]
    assert hall.get("/players/cc")["ratings"][0]["strength"] is None


def test_the_ladder_has_a_grid_and_a_bots_pages_have_each_opponent(results, visit, bob):
    results(("steady", "house:eager", 120, 80), ("steady", "lucky", 1, 3))
    grid = visit().get("/ratings/flip").context["grid"]
    names = [player.name for player, _ in grid]
    steady = dict(zip(names, grid[names.index("steady")][1], strict=True))
    assert steady == {"steady": None, "house:eager": (120, 200), "lucky": (1, 4)}
    assert (steady["house:eager"].verdict, steady["lucky"].verdict) == ("ahead", "")
    for page in (visit().read("/players/steady"), visit(bob).read("/bots/steady")):
        assert page.index("1–0–3") < page.index("120–0–80")
        assert "A running score" in page
    assert visit().get("/ratings")["Location"] == "/ratings/uno-flip"


def test_a_version_that_plays_like_a_house_bot_says_so_wherever_it_is_ranked(results, api, visit):
    results(("copy", "house:eager", 120, 80), ("honest", "house:eager", 120, 80))
    like = {"bot": "house:master", "share": 0.98}
    for name, game in (("copy", "flip"), ("honest", "uno")):
        bot = players.get(name)
        Version.objects.create(bot=bot, current_for=bot, number=1, size=0, plays_like={game: like})
    Player.objects.filter(kind="bot").update(hosted=True)
    rows = {row["player"]: row["plays_like"] for row in api.all("/ratings", game="flip")}
    assert rows == {"copy": like, "honest": None, "house:eager": None}
    assert ",house:master" in visit().read("/api/v1/ratings?game=flip&format=csv")
    for path in ("/", "/ratings/flip", "/players/copy"):
        assert visit().read(path).count("Plays like house:master (98%)") == 1, path
