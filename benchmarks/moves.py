"""Moves a second over HTTP, beside boardgame.io: `python -m benchmarks.moves`. The peer needs Node.js and npm."""

import argparse
import asyncio
import os
import secrets
import statistics
import subprocess
import time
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
from .rig import ENDLESS, Line, report

PEER = Path(__file__).parent / "peers" / "boardgame-io"
MATCHES = 32
WARM_UP_SECONDS = 2


@dataclass
class Tally:
    moves: int = 0


Client = Callable[[Tally], Coroutine[None, None, None]]


def peer(seconds: float, cluster: Postgres | None) -> float:
    def run(**settings: str) -> float:
        command = ["node", "bench.js", str(seconds), str(MATCHES)]
        return float(subprocess.check_output(command, cwd=PEER, env=os.environ | settings, timeout=seconds + 120))

    if cluster is None:
        return run()
    with fresh_database(cluster.url) as url:
        return run(PEER_DATABASE_URL=url)


async def dial_out(server: Server, bot: Api, tally: Tally) -> None:
    """A bot as the guide has it: it waits on /play, and is sent each log entry once."""
    line = await Line.open(server, bot)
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


async def one_by_one(server: Server, bots: list[Api], match: rig.Json, seed: str, tally: Tally) -> None:
    """Both seats of one match. It follows the game from the seed, so that a move is the only request."""
    game, turns = new_game("uno-flip", seed=bytes.fromhex(seed), **ENDLESS["options"]), [0, 0]
    lines = [await Line.open(server, bot) for bot in bots]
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


def in_batches(server: Server) -> list[Client]:
    owner, bots = rig.new_bots(server, 2)
    for _ in range(MATCHES):
        owner.new_match(*(bot.name for bot in bots), **ENDLESS)
    return [partial(dial_out, server, bot) for bot in bots]


def singly(server: Server) -> list[Client]:
    owner, bots = rig.new_bots(server, 2)
    seeds = [secrets.token_hex(32) for _ in range(MATCHES)]
    matches = [owner.new_match(*(bot.name for bot in bots), seed=seed, **ENDLESS) for seed in seeds]
    return [partial(one_by_one, server, bots, match, seed) for match, seed in zip(matches, seeds, strict=True)]


def a_bot_a_seat(server: Server) -> list[Client]:
    owner, bots = rig.new_bots(server, 2 * MATCHES)
    for first, second in zip(bots[::2], bots[1::2], strict=True):
        owner.new_match(first.name, second.name, **ENDLESS)
    return [partial(dial_out, server, bot) for bot in bots]


async def measure(clients: list[Client], seconds: float) -> float:
    tally = Tally()
    async with asyncio.TaskGroup() as group:
        running = [group.create_task(client(tally)) for client in clients]
        await asyncio.sleep(WARM_UP_SECONDS)
        before, began = tally.moves, time.perf_counter()
        await asyncio.sleep(seconds)
        rate = (tally.moves - before) / (time.perf_counter() - began)
        for task in running:
            task.cancel()
    return rate


def ours(load: Callable[[Server], list[Client]], seconds: float, cluster: Postgres | None) -> float:
    with rig.cardhall(cluster) as server:
        return uvloop.run(measure(load(server), seconds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=8, help="for each measurement (default 8)")
    parser.add_argument("--rounds", type=int, default=3, help="the sides take turns; medians count (default 3)")
    asked = parser.parse_args()
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=PEER, check=True)
    with rig.postgres() as cluster:
        sides = {
            "stored": partial(peer, asked.seconds, cluster),
            "memory": partial(peer, asked.seconds, None),
            "batches": partial(ours, in_batches, asked.seconds, cluster),
            "singly": partial(ours, singly, asked.seconds, cluster),
            "woken": partial(ours, a_bot_a_seat, asked.seconds, cluster),
            "sqlite": partial(ours, in_batches, asked.seconds, None),
        }
        rounds = [{name: side() for name, side in sides.items()} for _ in range(asked.rounds)]
    rate = {name: statistics.median(each[name] for each in rounds) for name in sides}

    def compare(what: str, name: str, against: str, target: float | None = None) -> None:
        ratio = rate[name] / rate[against]
        aim = f" (target {target}x)" if target else ""
        report(what, f"{rate[name]:,.0f} = {ratio:.2f}x{aim}", ratio >= target if target else None)

    print(f"Moves a second, {MATCHES} matches at once")
    report("boardgame.io on PostgreSQL", f"{rate['stored']:,.0f}")
    compare("POST /play, two bots", "batches", "stored", 10)
    compare("POST /moves, one move a request", "singly", "stored", 1.5)
    compare("POST /play, one move a request, each waking the other bot", "woken", "stored")
    report("boardgame.io in memory", f"{rate['memory']:,.0f}")
    compare("POST /play, two bots, on PostgreSQL", "batches", "memory", 1)
    compare("POST /play, two bots, on SQLite", "sqlite", "memory")


if __name__ == "__main__":
    main()
