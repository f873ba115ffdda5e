"""The commands that play each deal from every seat."""

import json
from pathlib import Path

import pytest

SEED = "5e" * 32
ROUNDS = ("-g", "uno", "-o", "target_score=1")
# It draws on all that could differ between two matches on one deal.
MOODY = """\
import random
def choose(turn):
    plays = list({action for action in turn.legal if action.startswith("play")})
    return random.Random(f"{turn.match}{random.random()}").choice(plays or turn.legal)
"""


def marks(cardhall, *arguments, seed=SEED):
    return json.loads(cardhall("gauntlet", *arguments, "--seed", seed, "--json", "-j", 1, *ROUNDS).out)["bots"]


def results(row):
    return {name: row[name] for name in ("points", "played", "share", "against")}


def test_a_mark_depends_on_the_seed_and_not_on_the_company_or_the_order_of_opponents(cardhall):
    against = ("--against", "house:eager", "--against", "house:tactician", "-n", 10)
    (alone,) = marks(cardhall, "house:eager", *against)
    crowd = marks(cardhall, "house:eager", "house:random", "house:eager", *against[2:4], *against[:2], "-n", 10)
    assert results(alone) == results(crowd[0]) == results(crowd[2])
    assert [row["rank"] for row in crowd] == [1, 3, 1]
    assert (alone["played"], alone["against"]["house:eager"]["points"]) == (20, 5)
    assert results(marks(cardhall, "house:eager", *against, seed="6" * 64)[0]) != results(alone)


def test_the_default_opponents_are_the_quick_house_bots_but_random(cardhall):
    (row,) = marks(cardhall, "house:eager", "-n", 2)
    assert list(row["against"]) == [f"house:{name}" for name in ("eager", "gambler", "hoarder", "spoiler", "tactician")]


def test_at_a_larger_table_the_opponent_has_the_other_seats(cardhall):
    (row,) = marks(cardhall, "house:tactician", "--against", "house:tactician", "--seats", 3, "-n", 6, "--save", "out")
    assert (row["played"], row["points"]) == (6, 3)
    assert "Verified" in cardhall("verify", "out").out


def test_it_says_which_differences_are_real(cardhall):
    bots = ("house:random", "house:tactician", "house:tactician")
    shown = cardhall("gauntlet", *bots, "--against", "house:random", "-n", 20, "--seed", SEED, "-j", 1, *ROUNDS).out
    assert "house:tactician #1 can't be told apart from house:tactician #2. It is clearly ahead of the others" in shown
    assert "house:tactician #2 is clearly ahead of house:random." in shown
    assert f"--seed {SEED}" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("--seed", 1), "64 hex digits"), (("-n", 5), "such as 6, not 5"), (("--against", "nobody.py"), "nobody.py")],
)
def test_bad_terms_are_refused(cardhall, arguments, message):
    assert message in cardhall("gauntlet", "house:eager", *arguments, status=1).err


@pytest.mark.parametrize("seats", [2, 3])
def test_a_bot_draws_a_duel_exactly_with_its_copy(cardhall, seats):
    report = json.loads(
        cardhall("duel", "house:eager", "house:eager", "--seats", seats, "--json", "-j", 1, *ROUNDS).out
    )
    assert (report["verdict"], report["elo"], report["matches"], report["pairs"]["level"]) == ("h0", 0, 100, 50)
    assert report["bots"][0]["wins"] == report["bots"][0]["losses"]


@pytest.mark.slow
@pytest.mark.timeout(1200)  # it may have the runner to build
def test_in_the_sandbox_nothing_tells_the_two_matches_of_a_deal_apart(cardhall):
    Path("moody.py").write_text(MOODY)
    command = ("duel", "moody.py", "moody.py", "--sandbox", "--max-matches", 8, "--save", "out", "--json", "-j", 1)
    assert json.loads(cardhall(*command, *ROUNDS).out)["pairs"]["level"] == 4
    first, second = (json.loads(Path(f"out/match-0000{number}.json").read_text()) for number in (1, 2))
    assert first["log"] == second["log"]
    cardhall("reproduce", "out/match-00002.json", "moody.py")


@pytest.mark.slow
def test_a_class_is_marked_alike_on_any_number_of_cores_and_a_broken_bot_is_named_first(cardhall):
    cardhall("new", "ada")
    Path("bob.py").write_text("import random\ndef choose(turn):\n    return random.choice(turn.legal)\n")
    Path("cy.py").write_text("raise ValueError('not today')\n")
    command = ("gauntlet", "ada.py", "bob.py", "--against", "ada.py", "-n", 6, "--seed", SEED, "--json", *ROUNDS)
    one, two = (json.loads(cardhall(*command, "-j", jobs).out)["bots"] for jobs in (1, 2))
    assert list(map(results, one)) == list(map(results, two))
    assert "cy.py could not be loaded" in cardhall(*command, "cy.py", "--save", "out", status=1).err
    assert not list(Path("out").glob("*"))


@pytest.mark.slow
@pytest.mark.timeout(1200)
def test_a_gauntlet_may_lower_the_fuel_as_a_tournament_does(cardhall):
    Path("moody.py").write_text(MOODY)
    (row,) = marks(cardhall, "moody.py", "--against", "house:random", "-n", 2, "--fuel", 1000)
    assert (row["fuel"]["allowance"], row["points"]) == (1000, 0)
