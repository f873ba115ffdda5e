"""The bot guide, followed from top to bottom, and the command's own page."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import typer

from cardhall.cli.app import app
from tests.support.clients import PASSWORD
from tests.support.servers import ROOT, Process, clean_environment, free_port, unique, wait_for

GUIDE = (ROOT / "docs" / "bot-guide.md").read_text()
# The suite is installed already, and the shared server is a `cardhall serve`.
DONE_ALREADY = ["make install", ". .venv/bin/activate", "cardhall serve"]


def follow(guide, folder, env):
    """Write each Python block to the file that it names, and run each command. Gives what each one printed."""
    printed = {}
    with ExitStack() as terminal:
        for language, block in re.findall(r"```(sh|python)\n(.*?)```", guide, re.DOTALL):
            if language == "python":
                (folder / block.split()[1]).write_text(block)
                continue
            for command in block.splitlines():
                if command in DONE_ALREADY:
                    printed[command] = None
                elif command.startswith("cardhall run"):
                    terminal.close()
                    bot = terminal.enter_context(Process(["sh", "-c", command], env, folder / "run.log", folder))
                    wait_for(lambda bot=bot: "Ctrl-C stops it" in bot.output, what=command)
                else:
                    if "--webhook-url" in command:
                        terminal.close()  # as the guide says to
                    typed = {"input": f"{PASSWORD}\n", "text": True, "timeout": 120}
                    done = subprocess.run(["sh", "-c", command], cwd=folder, env=env, capture_output=True, **typed)
                    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
                    assert "mistake in match" not in done.stderr
                    printed[command] = done.stdout
    return printed


def test_the_guide_leads_from_nothing_to_a_rated_match_a_tournament_and_a_webhook(server, tmp_path):
    bot, cup = unique("mybot"), unique("First cup")
    ours = {"http://127.0.0.1:8000": server.url, "8080": str(free_port()), "First cup": cup}
    ours |= {"signup ada": f"signup {unique('ada')}", "mybot": bot}
    guide = re.sub("|".join(map(re.escape, ours)), lambda found: ours[found[0]], GUIDE)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    printed = follow(guide, tmp_path, clean_environment(PATH=path, CARDHALL_CONFIG=str(tmp_path / "config")))

    assert [command for command, output in printed.items() if output is None] == DONE_ALREADY
    (change,) = server.api.all("/ratings/ledger", game="uno-flip", player=bot)
    assert f"{bot}: 1500 → {change['after']:.0f}" in printed[f"cardhall challenge {bot} house:eager --rated"]
    assert bot in printed["cardhall ratings"]
    assert "is better than" in printed[f"cardhall duel {bot}.py house:random"]
    assert "finished, 2/2" in printed[f'cardhall standings "{cup}" --wait']
    played = server.api.all("/matches", player=bot)
    assert [match["status"] for match in played] == ["finished"] * 4
    assert not [entry for match in played for entry in server.api.log(match) if entry["by"] == "clock"]
    assert "mistake" not in (tmp_path / "run.log").read_text()


def test_the_docs_name_every_command_and_no_option_that_is_not_there():
    page = (ROOT / "docs" / "command-line.md").read_text()
    commands = typer.main.get_command(app).commands
    options = {name for one in commands.values() for given in one.params for name in given.opts + given.secondary_opts}
    assert set(re.findall(r"`cardhall ([a-z]+)", page)) == set(commands)
    assert set(re.findall(r"--[a-z][\w-]*", page + GUIDE)) <= options | {"--help"}
