import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from players.models import Player
from ratings.models import Rating
from tournaments.models import Entry, Tournament

HOUSE = ["house:random", "house:eager", "house:tactician"]
CUP = {"name": "Cup", "game": "flip", "format": "round_robin"}


def played(ada, tasks, **terms):
    cup = ada.ok("POST", "/tournaments", CUP | {"entrants": HOUSE} | terms)
    ada.ok("POST", f"/tournaments/{cup['id']}/start")
    tasks.tick()
    assert ada.ok("GET", f"/tournaments/{cup['id']}")["status"] == "finished"
    return f"/tournaments/{cup['id']}"


def test_a_tournament_is_created_entered_by_code_started_and_cancelled(ada, bob, visit):
    bob.new_bot("robot")
    organiser, author = visit(ada), visit(bob)
    path = organiser.submit("/tournaments/new", **CUP, entry_code="sesame", entrants=HOUSE[:1]).request["PATH_INFO"]
    assert "sesame" not in author.read(path)
    assert "needs two entrants" in organiser.confirm(path, f"{path}/start").text
    assert "Entry is by code" in author.submit(f"{path}/enter", bot="robot", entry_code="wrong").text
    assert "robot is entered" in author.submit(f"{path}/enter", bot="robot", entry_code="Sesame").text
    author.submit(f"{path}/start")
    assert ada.ok("GET", path)["status"] == "open"
    organiser.confirm(path, f"{path}/start")
    assert ada.ok("GET", path)["status"] == "running"
    organiser.confirm(path, f"{path}/cancel")
    assert ada.ok("GET", path)["status"] == "cancelled"


def test_a_bot_enters_and_leaves_a_schedule(ada, staff, visit):
    ada.new_bot("robot")
    terms = {"name": "League", "cron": "0 0 * * *", "tournament": {"game": "flip", "format": "swiss"}}
    path, owner = f"/schedules/{staff.ok('POST', '/schedules', terms)['id']}", visit(ada)
    assert f"{path}/enter" in owner.read("/bots/robot")
    assert [bot.name for bot in owner.submit(f"{path}/enter", bot="robot").context["entries"]] == ["robot"]
    assert f"{path}/enter" not in owner.read("/bots/robot")
    assert owner.submit(f"{path}/withdraw", bot="robot").context["entries"] == []


def test_the_cross_table_and_the_rating_plot_agree_with_the_api(ada, tasks, visit):
    path = played(ada, tasks)
    rows = visit().get(path).context["cross_table"]
    wins = [(row.entry.player.name, sum(cell.wins for cell in cells if cell)) for row, cells in rows]
    assert wins == [(standing["player"], standing["wins"]) for standing in ada.all(f"{path}/standings")]
    ledger = ada.all("/ratings/ledger", game="flip", player="house:eager")
    points = visit().get("/players/house:eager").context["plot"].points
    assert [point.label.split()[-1] for point in points] == ["1500", *(f"{row['after']:.0f}" for row in ledger)]


def test_the_bracket_gives_the_top_seed_a_bye_and_ends_with_the_winner(ada, tasks, visit):
    path = played(ada, tasks, format="knockout", matches_per_pairing=1)
    (first, (bye, _)), (last, (final,)) = visit().get(path).context["bracket"]
    assert (first, last) == ("Semi-finals", "Final")
    assert [(side.seed, side.won) for side in bye] == [(1, True), (None, False)]
    assert [side.name for side in final if side.won] == [ada.all(f"{path}/standings")[0]["player"]]


@pytest.mark.parametrize("format", Tournament.Format.values)
@pytest.mark.parametrize("actions", [["start"], ["cancel"], ["start", "cancel"]])
def test_a_tournament_with_no_result_has_a_page(ada, visit, format, actions):
    cup = ada.ok("POST", "/tournaments", CUP | {"format": format, "entrants": HOUSE[:2]})
    for action in actions:
        ada.ok("POST", f"/tournaments/{cup['id']}/{action}")
    assert "house:eager" in visit().read(f"/tournaments/{cup['id']}")


def test_more_rows_cost_no_more_queries(ada, tasks, visit):
    ada.new_bot("robot")
    cup, owner = played(ada, tasks, matches_per_pairing=1), visit(ada)
    paths = ["/", "/matches", "/tournaments", cup, "/ratings/flip", "/players/house:eager", "/bots", "/bots/robot"]

    def queries(path):
        with CaptureQueriesContext(connection) as seen:
            owner.read(path)
        return len(seen)

    before = {path: queries(path) for path in paths}
    crowd = Player.objects.bulk_create(Player(name=f"b{n}", handle=f"b{n}", kind="bot") for n in range(60))
    Rating.objects.bulk_create(Rating(game="flip", player=bot) for bot in crowd)
    Entry.objects.bulk_create(
        Entry(tournament=Tournament.objects.get(), player=bot, seed=3 + n) for n, bot in enumerate(crowd)
    )
    for number in range(3):
        ada.new_bot(f"robot{number}")
        ada.new_match("me", "house:eager")
        ada.ok("POST", "/tournaments", CUP | {"entrants": ["robot"]})
    assert {path: queries(path) for path in paths} == before
    assert len(owner.get("/ratings/flip?page=2").context["rows"]) == 13
