"""`cardhall mcp`, through the official client."""

import asyncio
import random

import pytest
from mcp import Client, StdioServerParameters

from cardhall.agents.server import build_server
from cardhall.rules import GAMES
from tests.support.scripted import UNO_FLIP
from tests.support.servers import CARDHALL, clean_environment

SHORT = {"max_moves": 80}


@pytest.fixture
def same_deal(monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", bytes)


def with_client(server, scenario):
    async def run():
        async with Client(server) as client:
            return await scenario(client)

    return asyncio.run(run())


async def call(client, tool, refused=False, **arguments):
    answer = await client.call_tool(tool, arguments)
    assert answer.is_error == refused, answer
    return answer.content[0].text, answer.structured_content


async def play_out(client, **terms):
    """Gives every text, and the last structured answer."""
    rng, (text, turn) = random.Random(0), await call(client, "start_match", **terms)
    texts = [text]
    while turn["result"] is None:
        assert len(turn["legal"]) > 1
        assert all(f"\n- {action}: " in text for action in turn["legal"])
        text, turn = await call(client, "make_move", match=turn["match"], action=rng.choice(turn["legal"]).upper())
        texts.append(text)
    assert "The match is over." in text
    return texts, turn


@pytest.mark.parametrize("slug", GAMES)
def test_an_agent_is_asked_only_about_real_choices(same_deal, slug):
    opponents, options = ["house:random"] * min(2, GAMES[slug].max_seats - 1), GAMES[slug].family_rules | SHORT
    with_client(build_server(None), lambda client: play_out(client, game=slug, opponents=opponents, options=options))


def test_forced_moves_are_told_and_a_chance_can_be_let_go(same_deal):
    terms = {"game": "uno", "opponents": ["house:random"] * 2, "options": {"jump_in": True, "max_moves": 300}}
    texts, _ = with_client(build_server(None), lambda client: play_out(client, **terms))
    assert any("played for you: draw" in text and "You drew " in text for text in texts)
    assert any("It is not your turn" in text and "- wait: " in text for text in texts)


def test_a_mistake_is_explained_and_changes_nothing(same_deal):
    async def scenario(client):
        assert "house:eager" in (await call(client, "games"))[0]
        assert "Stacking" in (await call(client, "rules", game="uno", options={"stacking": "same"}))[0]
        first = await call(client, "start_match", game="uno", opponents=["house:eager"] * 2, options=SHORT)
        match = first[1]["match"]
        for why, (tool, arguments) in {
            first[1]["legal"][0]: ("make_move", {"match": match, "action": "fold"}),
            "no match 'other'": ("get_turn", {"match": "other"}),
            "uno-flip": ("rules", {"game": "snap"}),
            "2 to 10 seats": ("start_match", {"game": "uno", "opponents": []}),
            "house:eager": ("start_match", {"game": "uno", "opponents": ["bot.py"]}),
        }.items():
            assert why in (await call(client, tool, refused=True, **arguments))[0]
        assert await call(client, "get_turn", match=match) == first
        assert (await call(client, "resign", match=match))[1]["result"]["ranks"][0] == 3

    with_client(build_server(None), scenario)


def command(tmp_path, **settings):
    env = clean_environment(CARDHALL_CONFIG=str(tmp_path), **settings)
    return StdioServerParameters(command=str(CARDHALL[0]), args=[*CARDHALL[1:], "mcp"], env=env)


@pytest.mark.slow
def test_the_command_plays_on_the_server_that_it_is_logged_in_to(server, tmp_path):
    ada, bob = server.person(), server.person()
    invitation = bob.new_match(ada.name, "me", **UNO_FLIP)

    async def scenario(client):
        _, joined = await call(client, "get_turn", match=invitation["id"])
        assert joined["status"] == "active"
        return await play_out(client, game="uno", opponents=["house:eager"], options={"max_moves": 20})

    _, ended = with_client(command(tmp_path, CARDHALL_SERVER=server.url, CARDHALL_KEY=ada.key), scenario)
    stored = ada.ok("GET", f"/matches/{ended['match']}")
    assert (stored["result"], stored["clock"]) == (ended["result"], None)
