"""Loads of moves over HTTP, for Cardhall and for boardgame.io. `benchmarks.speed` compares them."""

import asyncio
import os
import secrets
import subprocess
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import uvloop

from cardhall.rules import new_game
from tests.support.clients import Api
from tests.support.postgres import Postgres
from tests.support.servers import Server, fresh_database

from . import rig
from .rig import ENDLESS, Line, Stopwatch, Work

PEER = Path(__file__).parent / "peers" / "boardgame-io"
FEW, MANY = 32, 200  # matches at once; one bot may have 200
WARM_UP_SECONDS = 2


@dataclass
class Tally:
    moves: int = 0


Client = Callable[[Tally], Coroutine[None, None, None]]
Load = Callable[[Server, int, int], list[Client]]


def peer(matches: int, seconds: float, cluster: Postgres) -> Work:
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=PEER, check=True)
    with fresh_database(cluster.url) as url:
        command, settings = ["node", "bench.js", str(seconds), str(matches)], os.environ | {"PEER_DATABASE_URL": url}
        return Work(float(subprocess.check_output(command, cwd=PEER, env=settings, timeout=seconds + 300)), 1)


async def dial_out(port: int, bot: Api, tally: Tally) -> None:
    """A bot as the guide has it: it waits on /play, and is sent each log entry once."""
    line = await Line.open(port, bot)
    seen: dict[str, int] = {}
    moves: list[rig.Json] = []
    try:
        while True:
            reply = await line.call("POST", "/play", {"moves": moves, "seen": seen, "wait": 5})
            tally.moves += sum(result["ok"] for result in reply["results"])
            seen |= {match["id"]: match["seq"] for match in reply["turns"]}
            moves = [{"match": match["id"], **rig.next_move(match)} for match in reply["turns"]]
    finally:
        line.close()


async def one_by_one(port: int, bots: list[Api], match: rig.Json, seed: str, tally: Tally) -> None:
    """Both seats of one match. It follows the game from the seed, so that a move is the only request."""
    game, turns = new_game("uno-flip", seed=bytes.fromhex(seed), **ENDLESS["options"]), [0, 0]
    lines = [await Line.open(port, bot) for bot in bots]
    try:
        while True:
            seat = game.to_act[0]
            action = game.legal(seat)[-1]
            await lines[seat].call("POST", f"/matches/{match['id']}/moves", {"turn": turns[seat], "action": action})
            game.apply(seat, action)
            turns[seat] += 1
            tally.moves += 1
    finally:
        for line in lines:
            line.close()


def in_batches(server: Server, port: int, matches: int) -> list[Client]:
    owner, bots = rig.new_bots(server, 2)
    for _ in range(matches):
        owner.new_match(*(bot.name for bot in bots), **ENDLESS)
    return [partial(dial_out, port, bot) for bot in bots]


def singly(server: Server, port: int, matches: int) -> list[Client]:
    owner, bots = rig.new_bots(server, 2)
    seeds = [secrets.token_hex(32) for _ in range(matches)]
    started = [owner.new_match(*(bot.name for bot in bots), seed=seed, **ENDLESS) for seed in seeds]
    return [partial(one_by_one, port, bots, match, seed) for match, seed in zip(started, seeds, strict=True)]


async def measure(clients: list[Client], seconds: float) -> Work:
    tally = Tally()
    async with asyncio.TaskGroup() as group:
        running = [group.create_task(client(tally)) for client in clients]
        await asyncio.sleep(WARM_UP_SECONDS)
        before, watch = tally.moves, Stopwatch()
        await asyncio.sleep(seconds)
        work = watch.stop(tally.moves - before)
        for task in running:
            task.cancel()
    return work


def ours(load: Load, matches: int, seconds: float, server: Server, port: int | None = None) -> Work:
    """`port` is that of another web process of the server's."""
    return uvloop.run(measure(load(server, port or server.port, matches), seconds))
