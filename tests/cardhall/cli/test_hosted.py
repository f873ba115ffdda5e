"""`upload`, `versions`, `activate` and `reproduce`, against a real server."""

import json
import re
from pathlib import Path

import pytest

from tests.support.servers import unique, wait_for

pytestmark = pytest.mark.timeout(1200)  # the server may have its runner to build, and the kit has one to compile

# Its moves and fuel depend on its memory, its randomness, the order of a set, and the chances that it let go.
MOODY = """\
import random
def choose(turn):
    turn.notes["events"] = turn.notes.get("events", 0) + len(turn.events)
    print("seen", turn.notes["events"])
    plays = list({action for action in turn.legal if action.startswith("play") and not action.endswith("uno")})
    if turn.number == 70:
        raise ValueError("on purpose")
    return random.choice(plays or turn.legal) if turn.due else None
"""


@pytest.fixture
def me(cardhall, server):
    person = server.person()
    cardhall("login", "--key", person.key, "--server", server.url)
    return person


def test_an_upload_registers_the_bot_a_bad_one_changes_nothing_and_one_can_go_back(cardhall, me):
    name = unique("bot")
    file = Path(f"{name}.py")
    Path("empty").mkdir()
    assert "bot.py" in cardhall("upload", "empty", status=1).err
    assert "nope.py" in cardhall("upload", "nope.py", status=1).err
    assert me.all("/bots") == []

    cardhall("new", name)
    assert f"Version 1 of {name} is ready, and plays uno-flip" in cardhall("upload", file).out
    assert "--no-hosted" in cardhall("run", file, status=1).err
    assert "--as NAME" in cardhall("upload", file, "--as", me.name, status=1).err
    file.write_text("def choose(turn):\n    assert turn.game == 'flip'\n    return turn.legal[0]")
    partly = cardhall("upload", name, "--label", "flip only").out
    assert re.search(r"plays flip\.\nA turn used .* million fuel.*\nIt won't play uno-flip", partly, re.DOTALL)
    assert "AssertionError" in partly
    file.write_text("import numpy")
    assert "numpy" in cardhall("upload", file, status=1).err

    def statuses():
        return re.findall(r"ready|in use|rejected", cardhall("versions", name).out)

    assert statuses() == ["ready", "in use", "rejected"]
    cardhall("activate", name, 3, status=1)
    cardhall("activate", name, 1)
    assert statuses() == ["in use", "ready", "rejected"]
    cardhall("register", name, "--no-hosted")
    assert "polling" in cardhall("bots").out


def test_given_both_bots_files_and_an_export_the_kit_plays_a_hosted_match_again(cardhall, me, monkeypatch):
    one, other = unique("file"), unique("folder")
    Path(f"{one}.py").write_text(MOODY)
    Path(other).mkdir()
    Path(other, "bot.py").write_text("from helper import choose")
    Path(other, "helper.py").write_text(MOODY)
    for code in (f"{one}.py", f"{other}/"):
        cardhall("upload", code)
    match = me.new_match(one, other, options={"max_moves": 400}, seed="ab" * 32)
    wait_for(lambda: me.match(match)["result"], 300)
    Path("m.json").write_text(cardhall("export", match["id"]).out)
    hosted = [seat["hosted"] for seat in json.loads(Path("m.json").read_text())["seats"]]
    assert any(seat["passes"] for seat in hosted)
    assert "# seen " in cardhall("replay", "m.json").out
    assert 'raise ValueError("on purpose")' in cardhall("incidents", one).out

    monkeypatch.setenv("CARDHALL_CACHE", str(Path("another-machine").absolute()))
    again = cardhall("reproduce", "m.json", other, f"{one}.py").out
    assert re.findall(r"the same (\S+) fuel", again) == [f"{seat['fuel']:,}" for seat in hosted]
    assert not list(Path("another-machine").glob("runner-*"))  # it took the server's, and built none
