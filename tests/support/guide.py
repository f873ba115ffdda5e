"""Following the bot guide from top to bottom, as a reader would."""

import os
import re
import subprocess
from contextlib import ExitStack

from .clients import PASSWORD
from .servers import ROOT, Process, clean_environment, free_port, wait_for

GUIDE = (ROOT / "docs" / "bot-guide.md").read_text()
INSTALL = "pip install ./kit"
SERVER_SETTINGS = {"CARDHALL_WEBHOOK_ALLOW": "127.0.0.1/32"}


def follow_guide(server, folder, programs):
    """With the `cardhall` in the folder `programs`, against a new server. Checks what the guide says will happen."""
    guide = GUIDE.replace("http://127.0.0.1:8000", server.url).replace("8080", str(free_port()))
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    printed = _follow(
        guide, folder, clean_environment(PATH=path, PYTHONPATH="", CARDHALL_CONFIG=str(folder / "config"))
    )

    assert [command for command, output in printed.items() if output is None] == [INSTALL]
    assert "Version 1 of mybot is ready" in printed["cardhall upload mybot.py"]
    rated = printed["cardhall challenge mybot house:eager --rated"]
    (change,) = server.api.all("/ratings/ledger", game="uno-flip", player="mybot", match=rated.split()[1][:-1])
    assert f"mybot: {change['before']:.0f} → {change['after']:.0f}" in rated
    assert "mybot" in printed["cardhall ratings"]
    assert list((folder / "history").glob("*.json"))
    assert re.search(r"2 +attack +in use", printed["cardhall versions mybot"])
    assert "finished, 2/2" in printed['cardhall standings "First cup" --wait']
    played = server.api.all("/matches", player="homebot")
    assert [match["status"] for match in played] == ["finished"] * 2
    assert not [entry for match in played for entry in server.api.log(match) if entry["by"] == "clock"]
    assert "mistake" not in (folder / "run.log").read_text()


def _follow(guide, folder, env):
    """Write each Python block to the file that it names, and run each command. Gives what each one printed."""
    printed, last = {}, ""
    with ExitStack() as terminal:
        for language, block in re.findall(r"```(\w+)\n(.*?)```", guide, re.DOTALL):
            if language == "python":
                (folder / block.split()[1]).write_text(block)
            elif language == "diff":
                _apply(block, folder / "mybot.py")
            elif language == "text" and ("--seed" in last or "matches/" in last):
                for line in block.splitlines():
                    assert line in printed[last], f"{last}\n{printed[last]}"
            elif language == "sh":
                for last in block.splitlines():
                    printed[last] = _type(last, folder, env, terminal)
    return printed


def _apply(diff, file):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def _type(command, folder, env, terminal):
    if command == INSTALL:
        return None
    if command.startswith("cardhall run") or "--webhook-url" in command:
        terminal.close()  # as the guide says to
    if command.startswith("cardhall run"):
        bot = terminal.enter_context(Process(["sh", "-c", command], env, folder / "run.log", folder))
        wait_for(lambda: "Ctrl-C stops it" in bot.output, what=command)
        return bot.output
    typed = {"input": f"{PASSWORD}\n", "text": True, "timeout": 600}  # the sandbox may have its runner to build
    done = subprocess.run(["sh", "-c", command], cwd=folder, env=env, capture_output=True, **typed)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    assert "mistake in match" not in done.stderr
    return done.stdout
