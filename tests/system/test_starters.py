"""The starters, and other ordinary programs, built with real compilers."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cardhall.rules import GAMES
from cardhall.sandbox import check, load_program, read_path
from cardhall.starters import STARTERS
from tests.support.compilers import build
from tests.support.postgres import program as installed
from tests.support.sandbox import STARTER, play, plays_as

pytestmark = [pytest.mark.deployment, pytest.mark.timeout(1200)]


def cardhall(*arguments, cwd):
    command = [Path(sys.executable).with_name("cardhall"), *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True).stdout


@pytest.mark.parametrize("language", STARTERS)
def test_a_starter_builds_passes_the_check_and_plays_uno_as_the_python_one_does(tmp_path, language):
    assert STARTERS[language].build in cardhall("new", "zed", "--language", language, cwd=tmp_path)
    build(language, tmp_path / "zed")
    program = load_program(read_path(tmp_path / "zed"))
    assert check(program)[:2] == (list(GAMES), "")
    exec(STARTER, python := {})
    for game in ("uno", "uno-flip", "uno-power-grab"):
        replies, log = play(program, game, moves=200)
        assert plays_as(python["choose"], game, log, moves=200)
        assert play(program, game, moves=200) == (replies, log)


def test_a_program_plays_the_same_as_a_command_and_for_wasi_and_is_reproduced(tmp_path):
    cardhall("new", "zed", "--language", "c", cwd=tmp_path)
    build("c", tmp_path / "zed")
    subprocess.run([installed("clang"), "zed/bot.c", "-o", "native"], cwd=tmp_path, check=True)
    for bot, saved in (("cmd:./native", "a"), ("zed", "b")):
        cardhall("arena", bot, "--game", "flip", "-n", 1, "--seed", 1, "--save", saved, cwd=tmp_path)
    native, hosted = (json.loads((tmp_path / saved / "match-00001.json").read_text()) for saved in "ab")
    assert native["log"] == hosted["log"]
    assert "the same" in cardhall("reproduce", "b/match-00001.json", "zed", cwd=tmp_path)


@pytest.mark.parametrize("language", ["c", "rust", "go"])
def test_an_ordinary_program_reads_its_files_sleeps_cannot_write_and_is_told_of_its_panic(tmp_path, language):
    suffix = STARTERS[language].suffixes[0]
    shutil.copyfile(Path(__file__).with_name("programs") / f"ordinary{suffix}", tmp_path / f"bot{suffix}")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/weights.txt").write_text("17 42")
    (tmp_path / "data/empty").touch()
    build(language, tmp_path)
    first, second, third, *_ = play(load_program(read_path(tmp_path)))[0]
    assert first.note == third.note == "42 2 100 refused"
    assert (second.mistake, "number == 0" in second.detail) == ("error", True)
