import shutil

import pytest

from cardhall.rules import GAMES
from tests.support.servers import ROOT, Process, clean_environment, unique, wait_for

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="The JavaScript example needs Node 18 or later.")


def start(server, key, folder):
    env = clean_environment(CARDHALL_SERVER=server.url, CARDHALL_KEY=key)
    return Process(["node", ROOT / "examples" / "bot.mjs"], env, folder / "bot.log")


def test_it_plays_all_three_games_at_once_and_learns_how_each_ended(server, tmp_path):
    owner = server.person()
    bot = owner.new_bot(unique("js"))
    options = [{"max_moves": 30, **game.rated_options} for game in GAMES.values()]
    matches = [owner.new_match(bot.name, "house:eager", game=g, options=o) for g, o in zip(GAMES, options, strict=True)]
    with start(server, bot.key, tmp_path) as node:
        wait_for(lambda: node.output.count("rank") == 3, what="three results")
    assert set(node.output.splitlines()) == {
        f"Match {match['id']}: rank {owner.match(match)['result']['ranks'][0]}" for match in matches
    }
    assert owner.all(f"/bots/{bot.name}/incidents") == []


def test_it_stops_when_its_key_is_refused(server, tmp_path):
    with start(server, "wrong", tmp_path) as node:
        assert node.popen.wait(30) == 1
    assert "wrong or revoked" in node.output
