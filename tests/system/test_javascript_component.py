import shutil
import subprocess

import pytest

from cardhall.rules import GAMES
from cardhall.sandbox import check, load_program, read_path
from tests.support.sandbox import play
from tests.support.servers import ROOT


@pytest.mark.deployment
@pytest.mark.timeout(1200)
def test_the_javascript_component_builds_and_plays_every_game(tmp_path):
    folder = shutil.copytree(
        ROOT / "examples/component", tmp_path / "examples/component", ignore=shutil.ignore_patterns("node_modules")
    )
    shutil.copytree(ROOT / "cardhall/sandbox", tmp_path / "cardhall/sandbox")
    subprocess.run(["npm", "install", "--no-audit", "--no-fund"], cwd=folder, check=True)
    subprocess.run(["npm", "run", "build"], cwd=folder, check=True)

    program = load_program(read_path(folder / "bot.wasm"))
    assert check(program) == (list(GAMES), "")
    replies, log = play(program)
    assert [reply.note.split(":")[0] for reply in replies] == [f"Turn {n + 1}" for n in range(len(replies))]
    assert play(program) == (replies, log)
