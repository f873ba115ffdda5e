import json
import shutil
import subprocess
import sys

import pytest

from cardhall.rules import GAMES
from tests.support.servers import ROOT, Process, clean_environment, unique, wait_for

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="The JavaScript example needs Node 18 or later.")


def start(server, key, folder):
    env = clean_environment(CARDHALL_SERVER=server.url, CARDHALL_KEY=key)
    return Process(["node", ROOT / "examples" / "bot.mjs"], env, folder / "bot.log")


def test_it_plays_every_game_at_once_and_learns_how_each_ended(server, tmp_path):
    owner = server.person()
    bot = owner.new_bot(unique("js"))
    options = [{"max_moves": 30, **game.rated_options} for game in GAMES.values()]
    matches = [owner.new_match(bot.name, "house:eager", game=g, options=o) for g, o in zip(GAMES, options, strict=True)]
    with start(server, bot.key, tmp_path) as node:
        wait_for(lambda: node.output.count("rank") == len(GAMES), what="every result")
    assert set(node.output.splitlines()) == {
        f"Match {match['id']}: rank {owner.match(match)['result']['ranks'][0]}" for match in matches
    }
    assert owner.all(f"/bots/{bot.name}/incidents") == []


def test_it_stops_when_its_key_is_refused(server, tmp_path):
    with start(server, "wrong", tmp_path) as node:
        assert node.popen.wait(30) == 1
    assert "wrong or revoked" in node.output


@pytest.mark.parametrize("slug", GAMES)
def test_it_plays_in_the_arena_with_no_server(slug):
    command = [sys.executable, "-m", "cardhall", "arena", "cmd:node bot.mjs", "-g", slug, "-n", "1", "--json"]
    env = clean_environment()
    played = subprocess.run([*command, "-o", "max_moves=200"], cwd=ROOT / "examples", env=env, capture_output=True)
    bot = json.loads(played.stdout)["bots"][0]
    assert (bot["bot"], bot["mistakes"], bot["moves"] > 0) == ("bot", 0, True)
