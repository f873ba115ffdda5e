"""`cardhall serve` as a newcomer meets it: the first start, the README's commands, a stop, and a second start."""

import re
import signal
import socket
import subprocess
import sys
from collections import defaultdict

import psutil
import pytest

from tests.support.servers import CARDHALL, ROOT, clean_environment, is_running, serve, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    with serve(tmp_path_factory.mktemp("first-run"), league=True, first_start=True) as server:
        yield server


def readme_commands(word):
    (script,) = [
        each for each in re.findall(r"```sh\n(.*?)```", (ROOT / "README.md").read_text(), re.S) if word in each
    ]
    return script


def run_in_a_shell(script, folder):
    env = clean_environment(no_proxy="*")
    return subprocess.check_output(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=env, text=True)


def test_the_readme_plays_a_move_with_curl(first_run, tmp_path):
    script = readme_commands("curl").replace("http://127.0.0.1:8000", first_run.url)
    chosen = run_in_a_shell(script + 'echo; echo "$ACTION"', tmp_path).splitlines()[-1]
    (match,) = first_run.api.all("/matches", player="kim")
    assert [entry["action"] for entry in first_run.api.log(match) if entry["by"] == "player"] == [chosen]


def test_the_readme_makes_a_bot_and_tries_it(tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    printed = run_in_a_shell(readme_commands("cardhall new"), tmp_path)
    assert sum(map(int, re.search(r"^\s*mybot +(\d+) +(\d+) +(\d+)", printed, re.M).groups())) == 50


def test_a_newcomer_plays_a_whole_match_and_verifies_it(first_run, tmp_path):
    ada = first_run.person()
    match = ada.play_out(ada.new_match("me", "house:tactician", options={"target_score": 100}))
    assert match["result"]["ending"] == "won"
    (tmp_path / "match.json").write_bytes(ada.get(f"/matches/{match['id']}/export").content)
    subprocess.run([*CARDHALL, "verify", tmp_path / "match.json"], check=True, capture_output=True)


def test_the_house_league_rates_every_game(first_run):
    for game in ("uno-flip", "uno-power-grab", "flip"):
        assert wait_for(lambda game=game: first_run.api.all("/ratings", game=game))[0]["matches"] > 0


def test_a_scheduled_tournament_finishes_and_moves_ratings_by_the_formula(first_run):
    api, admin = first_run.api, first_run.admin()
    terms = {
        "game": "uno-flip",
        "format": "round_robin",
        "entrants": ["house:random", "house:eager", "house:tactician"],
    }
    schedule = admin.ok("POST", "/schedules", {"name": "Soon", "cron": "@yearly", "tournament": terms})
    bring_forward = f"Schedule.objects.filter(pk='{schedule['id']}').update(next_at=timezone.now())"
    first_run.manage("shell", "--command", f"from django.utils import timezone; {bring_forward}")
    (tournament,) = wait_for(lambda: api.all("/tournaments", schedule=schedule["id"], status="finished"))
    played = {match["id"] for match in api.all("/matches", tournament=tournament["id"])}

    ratings, rows_of = defaultdict(lambda: 1500), defaultdict(list)
    for row in api.all("/ratings/ledger", game="uno-flip", limit=200):
        rows_of[row["match"]].append(row)
    assert len(played) == 6
    assert played <= set(rows_of)
    for match_id, rows in rows_of.items():
        match = api.match({"id": match_id})
        rank = {seat["player"]: place for seat, place in zip(match["seats"], match["result"]["ranks"], strict=True)}
        for own, theirs in (rows, rows[::-1]):
            score = 0.5 if rank[own["player"]] == rank[theirs["player"]] else rank[own["player"]] == 1
            expected = 1 / (1 + 10 ** ((theirs["before"] - own["before"]) / 400))
            assert own["before"] == ratings[own["player"]]
            assert own["after"] == pytest.approx(own["before"] + own["k"] * (score - expected))
            ratings[own["player"]] = own["after"]


def test_a_signal_stops_every_process_and_a_second_start_loses_and_repeats_nothing(first_run):
    ada = first_run.person()
    match = ada.new_match("me", "house:eager")
    schedules = [schedule["id"] for schedule in ada.all("/schedules")]
    for stop in (signal.SIGTERM, signal.SIGINT):
        processes = psutil.Process(first_run.popen.pid).children(recursive=True)
        first_run.popen.send_signal(stop)
        assert first_run.popen.wait(30) == 0
        assert len(processes) >= 5
        wait_for(lambda processes=processes: not any(map(is_running, processes)), what="every process to stop")
        if stop == signal.SIGTERM:
            first_run.start()
            assert "password" not in first_run.output
            assert "league" not in first_run.output
            assert [schedule["id"] for schedule in ada.all("/schedules")] == schedules
            assert ada.move(match)["you"]["turn"] == 1


def test_a_taken_port_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        env = clean_environment(CARDHALL_DATA=str(tmp_path))
        done = subprocess.run([*CARDHALL, "serve", "--port", str(port)], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith(f"Port {port} on 127.0.0.1 is already in use.")
