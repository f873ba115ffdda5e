"""A game in a package of someone else's: installed, tested, and played through the API, a tournament and the site."""

import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.servers import clean_environment, serve, wait_for

EXAMPLE = Path(__file__).parents[2] / "examples/high-card"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    target = tmp_path_factory.mktemp("site-packages")
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", target, EXAMPLE], check=True)
    return target


@pytest.fixture(scope="module")
def hall(installed, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("server"), PYTHONPATH=str(installed)) as server:
        yield server


def python(installed, *arguments):
    env = clean_environment(PYTHONPATH=str(installed), PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
    return subprocess.run([sys.executable, *arguments], env=env, cwd=installed, capture_output=True, text=True)


def test_it_passes_the_conformance_suite(installed):
    (installed / "test_it.py").write_text((EXAMPLE / "test_high_card.py").read_text())
    run = python(installed, "-m", "pytest", "-q", "test_it.py")
    assert run.returncode == 0, run.stdout


def test_it_is_played_through_the_api_and_a_tournament_and_verifies(hall, installed):
    ada = hall.person()
    match = ada.play_out(ada.new_match("me", "house:random", "house:eager", game="high-card"))
    assert sum(match["result"]["scores"]) == 5
    (installed / "match.json").write_bytes(ada.get(f"/matches/{match['id']}/export").content)
    for command in ("verify", "replay"):
        run = python(installed, "-m", "cardhall", command, "match.json")
        assert run.returncode == 0, run.stderr

    terms = {"name": "Cup", "game": "high-card", "format": "round_robin", "matches_per_pairing": 2}
    cup = ada.ok("POST", "/tournaments", terms | {"entrants": ["house:random", "house:eager"]})["id"]
    ada.ok("POST", f"/tournaments/{cup}/start")
    wait_for(lambda: ada.ok("GET", f"/tournaments/{cup}")["status"] == "finished", what="the tournament")
    assert [row["played"] for row in ada.all(f"/tournaments/{cup}/standings")] == [2, 2]


def test_it_is_played_by_clicking_on_the_plain_board(hall, new_page):
    page = new_page(hall.url)
    page.goto("/")
    page.get_by_role("button", name="Play now : High Card").click()
    actions = page.locator(".plain .actions button")
    expect(actions).to_have_count(5)
    assert_accessible(page)
    for left in range(5, 0, -1):
        expect(actions).to_have_count(left, timeout=20_000)
        actions.first.click()
    page.get_by_role("link", name="Watch the replay").click(timeout=20_000)
    expect(page.locator("#permalink")).to_have_text("Move 0 of 10")
