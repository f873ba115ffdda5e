"""Runners that are asked about several matches at once, as under `cardhall run`."""

import shlex
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from cardhall import Turn
from cardhall.bots.runners.processes import RunSettings
from cardhall.local.loading import load_bot
from tests.support.servers import wait_for

pytestmark = pytest.mark.slow

PROGRAM = f"cmd:{shlex.quote(sys.executable)} a.py"
BOT = """\
import json, pathlib, sys, time
def act(match, notes):
    notes["asked"] = notes.get("asked", 0) + 1
    pathlib.Path(match).touch()
    while match.startswith("slow") and not pathlib.Path(match + "-go").exists():
        time.sleep(0.01)
    return f"{match} {notes['asked']}"
def choose(turn):
    return act(turn.match, turn.notes)
if __name__ == "__main__":
    notes = {}
    for turn in map(json.loads, sys.stdin):
        print(act(turn["match"], notes.setdefault(turn["match"], {})))
"""


@pytest.fixture(params=["a.py", PROGRAM], ids=["python", "program"])
def runner(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text(BOT)
    with closing(load_bot(request.param, RunSettings(threads=2))) as bot:
        yield bot.runner


def ask(runner, match, time_left=None):
    return runner.ask(Turn("flip", {}, 0, 0, {}, [], True, time_left=time_left, match=match))


def test_a_slow_turn_holds_up_only_its_own_match_and_each_keeps_its_memory(runner, tmp_path):
    with ThreadPoolExecutor() as threads:
        slow = threads.submit(ask, runner, "slow")
        wait_for((tmp_path / "slow").exists)
        assert [ask(runner, "quick").action for _ in range(2)] == ["quick 1", "quick 2"]
        (tmp_path / "slow-go").touch()
        assert [slow.result().action, ask(runner, "slow").action] == ["slow 1", "slow 2"]


def test_a_hang_ends_with_its_clock_and_costs_another_match_nothing(runner, tmp_path):
    with ThreadPoolExecutor() as threads:
        other = threads.submit(ask, runner, "slow-other")
        wait_for((tmp_path / "slow-other").exists)
        assert ask(runner, "slow-for-ever", time_left=0.1).mistake.kind == "hung"
        (tmp_path / "slow-other-go").touch()
        assert other.result().action == "slow-other 1"


def test_a_hung_thread_is_stopped_and_replaced_and_the_other_match_is_asked_only_once(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text(BOT)
    with closing(load_bot("a.py", RunSettings(threads=2))) as bot, ThreadPoolExecutor() as threads:
        (tmp_path / "slow-other-go").touch()
        assert ask(bot.runner, "slow-other").action == "slow-other 1"
        for name in ("slow-other", "slow-other-go"):
            (tmp_path / name).unlink()
        other = threads.submit(ask, bot.runner, "slow-other")
        wait_for((tmp_path / "slow-other").exists)
        for _ in range(3):
            assert ask(bot.runner, "slow-for-ever", time_left=0).mistake.kind == "hung"
        (tmp_path / "slow-other-go").touch()
        assert [other.result().action, ask(bot.runner, "slow-other").action] == ["slow-other 2", "slow-other 3"]
        (tmp_path / "slow-for-ever-go").touch()
        assert ask(bot.runner, "slow-for-ever").action == "slow-for-ever 1"
    shown = capfd.readouterr().err
    assert shown.count("Stopped in match slow-for-ever") == shown.count("in act") == 3


@pytest.mark.parametrize("wait", ["time.sleep(600)", "pass"], ids=["asleep", "busy"])
def test_with_one_thread_a_hang_is_stopped_and_the_other_match_keeps_its_notes(tmp_path, monkeypatch, wait):
    monkeypatch.chdir(tmp_path)
    only_one_thread = "import sqlite3\ndatabase = sqlite3.connect(':memory:')\n"
    code = BOT.replace("time.sleep(0.01)", wait).replace("return act(", "return database.cursor() and act(")
    (tmp_path / "a.py").write_text(only_one_thread + code)
    with closing(load_bot("a.py", RunSettings(threads=1))) as bot:
        for asked in (1, 2, 3):
            assert ask(bot.runner, "quick").action == f"quick {asked}"
            assert ask(bot.runner, "slow", time_left=0).mistake.kind == "hung"
        (tmp_path / "slow-go").touch()
        assert ask(bot.runner, "slow").action == "slow 1"


@pytest.mark.parametrize(("answers_late", "then"), [(True, "quick 2"), (False, "quick 1")])
def test_a_shared_program_is_restarted_only_if_its_late_answer_never_comes(tmp_path, monkeypatch, answers_late, then):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text(BOT)
    with closing(load_bot(PROGRAM, RunSettings(threads=1))) as bot:
        assert ask(bot.runner, "quick").action == "quick 1"
        assert ask(bot.runner, "slow", time_left=0).mistake.kind == "hung"
        if answers_late:
            (tmp_path / "slow-go").touch()
        assert ask(bot.runner, "quick").action == then
