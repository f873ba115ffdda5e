import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from cardhall.cli import main
from cardhall.rules import GAMES
from cardhall.stats.intervals import win_interval

SHORT = ("-o", "target_score=1", "--jobs", 1)


@pytest.mark.parametrize("slug", GAMES)
def test_a_new_bot_plays_every_game_and_its_saved_matches_verify(cardhall, slug):
    cardhall("new", "ada")
    played = cardhall("arena", "ada.py", "house:random", "-g", slug, "-n", 2, "-j", 1, "--save", "kept", "--json")
    report = json.loads(played.out)
    saved = [json.loads(file.read_text()) for file in sorted(Path("kept").iterdir())]
    assert [bot["mistakes"] for bot in report["bots"]] == [0, 0]
    assert [match["seats"][0]["player"] for match in saved] == ["ada", "house:random"]
    assert report["moves"] == sum(match["seq"] - 1 for match in saved)
    assert report["options"].items() >= GAMES[slug].rated_options.items()
    Path("kept/match-00001.json").rename("kept/MATCH-00001.JSON")
    assert cardhall("verify", "kept").out.count("Verified") == 2


def test_new_never_overwrites_and_takes_only_a_name_that_a_server_would(cardhall):
    Path("ada.py").write_text("mine")
    assert "there already" in cardhall("new", "ada.py", status=1).err
    assert Path("ada.py").read_text() == "mine"
    assert "2 to 32 letters" in cardhall("new", "my bot!", status=1).err


def test_the_table_shows_the_win_rates_of_the_json_with_their_intervals(cardhall):
    command = ("arena", "house:random", "house:eager", "-n", 20, "--seed", 7, *SHORT)
    eager = json.loads(cardhall(*command, "--json").out)["bots"][1]
    low, high = win_interval(eager["wins"], 20)
    row = f"house:eager {eager['wins']} 0 {eager['losses']} {eager['wins'] / 20:.1%} {low:.1%} – {high:.1%}"
    assert row in " ".join(cardhall(*command).out.split())


def test_a_bots_prints_and_mistakes_stay_out_of_the_json_and_repeats_are_counted(cardhall):
    Path("bad.py").write_text("print('loading')\ndef choose(turn):\n    print('thinking')\n    return 1 / 0")
    played = cardhall("arena", "bad.py", "-n", 2, "--json", *SHORT)
    mistakes = json.loads(played.out)["bots"][0]["mistakes"]
    assert played.err.count("ZeroDivisionError: division by zero") == 2 < mistakes
    assert f"bad made the same mistake {mistakes} times" in played.err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["-g", "snap"], "There is no game 'snap'"),
        (["-o", "target_score"], "NAME=VALUE"),
        (["-o", "target-score=lots"], "options.target_score: Must be a whole number"),
        (["--seats", 3], "3 seats need 3 bots"),
        (["--seats", 0], "takes 2 to 10 seats"),
        (["--save", "file/kept"], "file/kept"),
        (["--save", "."], "holds saved matches already"),
    ],
)
def test_a_bad_arena_setup_is_named(cardhall, arguments, named):
    Path("file").touch()
    Path("match-00001.json").touch()
    assert named in cardhall("arena", "house:eager", *arguments, status=1).err


def test_ctrl_c_stops_a_stuck_arena_with_its_workers_and_still_reports(tmp_path):
    (tmp_path / "stuck.py").write_text(
        "import time\ndef choose(turn):\n    print('stuck', flush=True)\n    time.sleep(99)"
    )
    command = [sys.executable, "-m", "cardhall", "arena", "stuck.py", "-j", "2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    default_sigint = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=default_sigint, **pipes) as arena:
        assert "stuck" in arena.stderr.readline()
        workers = psutil.Process(arena.pid).children()
        arena.send_signal(signal.SIGINT)
        # The workers hold the pipes too, so this returns only when all of them have gone.
        out, err = arena.communicate(timeout=30)
    assert len(workers) >= 2
    assert (arena.returncode, json.loads(out)["matches"]) == (130, 0)
    assert "Traceback" not in err


@pytest.mark.parametrize(("a", "b", "verdict"), [("eager", "random", "h1"), ("random", "eager", "h0")])
def test_a_duel_stops_as_soon_as_the_evidence_is_enough(cardhall, a, b, verdict):
    command = ("duel", f"house:{a}", f"house:{b}", "--elo1", 100, "--seed", 1, "--json", *SHORT)
    report = json.loads(cardhall(*command).out)
    assert report["verdict"] == verdict
    assert not report["bounds"][0] < report["llr"] < report["bounds"][1]
    assert report["elo_interval"][0] < report["elo"] < report["elo_interval"][1]
    assert json.loads(cardhall(*command, "--max-matches", report["matches"] - 1).out)["verdict"] is None


def test_a_duel_says_what_it_found_or_what_is_wrong(cardhall):
    duel = ("duel", "house:eager", "house:random", "--seed", 1, *SHORT)
    assert "house:eager is better than house:random." in cardhall(*duel, "--elo1", 100).out
    assert "elo1 (-5) must be above elo0 (0)" in cardhall(*duel, "--elo1", -5, status=1).err


@pytest.fixture
def saved(cardhall):
    cardhall("arena", "house:eager", "-n", 1, "--save", ".", *SHORT)
    return Path("match-00001.json")


def test_verify_reads_standard_input_in_utf_16(cardhall, saved):
    assert "Verified" in cardhall("verify", "-", stdin=saved.read_text().encode("utf-16")).out


def test_verify_names_each_bad_file_and_checks_the_rest(cardhall, saved):
    Path("changed.json").write_text(saved.read_text().replace('"ending": "won"}', '"ending": "drawn"}'))
    checked = cardhall("verify", "changed.json", "missing.json", saved, status=1)
    assert 'changed.json does not verify. result.ending: it is "drawn"' in checked.err
    assert "missing.json can't be read" in checked.err
    assert f"{saved}: Verified" in checked.out


def test_a_replay_shows_both_hands(cardhall, saved):
    told = cardhall("replay", saved).out
    assert "house:eager #1 received" in told
    assert "house:eager #2 received" in told


@pytest.mark.parametrize("slug", GAMES)
def test_a_person_plays_a_house_bot_to_the_end(cardhall, slug):
    typed = "help\nnonsense\n" + "1\n" * 30
    shown = cardhall("play", "house:eager", "-g", slug, "-o", "max_moves=30", "--delay", 0, stdin=typed).out
    assert "You can't play `nonsense` now" in shown
    assert "(Player " in shown.splitlines()[-1]


def test_a_person_can_resign(cardhall):
    assert "house:eager won by resignation" in cardhall("play", "house:eager", "--delay", 0, stdin="resign\n").out


@pytest.mark.parametrize(
    ("typed", "handed"),
    [
        (["serve"], ["config.launcher", "127.0.0.1", "8000"]),
        (["serve", "--no-league", "--port=1"], ["config.launcher", "127.0.0.1", "1", "--no-league"]),
        (["manage", "shell", "--help", "--", "-x"], ["config.manage", "shell", "--help", "--", "-x"]),
    ],
)
def test_server_commands_hand_over_to_another_program(monkeypatch, typed, handed):
    monkeypatch.setattr(sys, "argv", ["cardhall", *typed])
    monkeypatch.setattr(os, "execv", lambda program, arguments: sys.exit(arguments))
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == [sys.executable, "-P", "-m", *handed]
