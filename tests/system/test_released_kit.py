"""A past release's kit and example bots play against this server, unchanged."""

import json
import shutil
import subprocess
import sys
import tarfile

import pytest

from cardhall.verify import verify
from tests.support.clients import PASSWORD, Api
from tests.support.releases import FOLDER, GAMES_OF
from tests.support.servers import Process, clean_environment, free_port, unique, wait_for

CARDHALL = [sys.executable, "-m", "cardhall"]
SEARCHER = """
from cardhall.bots import house_bots

def choose(turn):
    return house_bots(turn.game)["house:searcher"].choose(turn)
"""


class Kit:
    """An author at a terminal. Commands run in the unpacked release, so `-m cardhall` finds its library first."""

    def __init__(self, archive, folder, server):
        with tarfile.open(archive) as packed:
            packed.extractall(folder, filter="data")
        self.folder, self.games = folder, GAMES_OF[archive.name.removesuffix("-kit.tar.xz")]
        self.env = clean_environment(
            CARDHALL_CONFIG=str(folder), CARDHALL_SERVER=server.url, CARDHALL_PASSWORD=PASSWORD
        )
        found = self.run("import cardhall; print(cardhall.__file__)", program=[sys.executable, "-c"])
        assert found.startswith(str(folder.resolve()))
        name = unique("author")
        self.run("signup", name)
        self.owner = Api(server.url, name, server.api.ok("POST", "/keys", {"name": name, "password": PASSWORD})["key"])

    def run(self, *words, program=CARDHALL):
        done = subprocess.run([*program, *words], env=self.env, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def start(self, *command, **env):
        return Process(command, self.env | env, self.folder / "bot.log", self.folder)

    def plays_every_game(self, bot):
        for game in self.games:
            words = ["challenge", bot, "house:eager", "--game", game, "--option", "max_moves=40", "--json"]
            match = json.loads(self.run(*words))
            export = self.owner.ok("GET", f"/matches/{match['id']}/export")
            assert verify(export).over
            assert {entry["by"] for entry in export["log"] if entry["seat"] == 0} == {"player"}
        assert [incident for incident in self.owner.all(f"/bots/{bot}/incidents") if incident["match"]] == []
        assert "mistake" not in (self.folder / "bot.log").read_text()


@pytest.fixture(params=sorted(FOLDER.glob("*-kit.tar.xz")), ids=lambda path: path.name)
def kit(request, tmp_path, server):
    return Kit(request.param, tmp_path, server)


def test_the_counting_example_dials_out(kit):
    bot = unique("counter")
    shutil.copy(kit.folder / "examples" / "counter.py", kit.folder / f"{bot}.py")
    kit.run("register", bot)
    with kit.start(*CARDHALL, "run", f"{bot}.py"):
        kit.plays_every_game(bot)
    assert bot in kit.run("matches", bot)
    newest = kit.owner.all("/matches", player=bot)[0]["id"]
    assert verify(json.loads(kit.run("export", newest))).over


def test_a_bot_that_samples_deals_answers_a_webhook(kit):
    bot, port = unique("searcher"), free_port()
    (kit.folder / f"{bot}.py").write_text(SEARCHER)
    kit.run("register", bot, "--webhook-url", f"http://127.0.0.1:{port}/")
    with kit.start(*CARDHALL, "run", f"{bot}.py", "--webhook", "--port", port):
        wait_for(lambda: kit.owner.ok("GET", f"/bots/{bot}")["online"], what="the webhook's first answer")
        kit.plays_every_game(bot)


@pytest.mark.skipif(not shutil.which("node"), reason="The JavaScript example needs Node 18 or later.")
def test_the_javascript_example_dials_out(kit):
    bot = kit.owner.new_bot(unique("js"))
    with kit.start("node", "examples/bot.mjs", CARDHALL_KEY=bot.key):
        kit.plays_every_game(bot.name)
