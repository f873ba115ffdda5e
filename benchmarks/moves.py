"""Moves a second over HTTP, beside boardgame.io and a release: `python -m benchmarks.moves`. It needs Node.js."""

import argparse
import asyncio
import gc
import os
import secrets
import statistics
import subprocess
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import uvloop

from cardhall.rules import new_game
from tests.support.clients import Api
from tests.support.postgres import Postgres
from tests.support.servers import Server, fresh_database

from . import rig
from .rig import ENDLESS, Line, Ratio, report

PEER = Path(__file__).parent / "peers" / "boardgame-io"
FEW, MANY = 32, 200  # matches at once; one bot may have 200
WARM_UP_SECONDS = 2


@dataclass
class Tally:
    moves: int = 0


Client = Callable[[Tally], Coroutine[None, None, None]]
Load = Callable[[Server, Iterator[int], int], list[Client]]


def peer(matches: int, seconds: float, cluster: Postgres | None) -> float:
    def run(**settings: str) -> float:
        command = ["node", "bench.js", str(seconds), str(matches)]
        return float(subprocess.check_output(command, cwd=PEER, env=os.environ | settings, timeout=seconds + 120))

    if cluster is None:
        return run()
    with fresh_database(cluster.url) as url:
        return run(PEER_DATABASE_URL=url)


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


def in_batches(server: Server, ports: Iterator[int], matches: int) -> list[Client]:
    owner, bots = rig.new_bots(server, 2)
    for _ in range(matches):
        owner.new_match(*(bot.name for bot in bots), **ENDLESS)
    return [partial(dial_out, next(ports), bot) for bot in bots]


def singly(server: Server, ports: Iterator[int], matches: int) -> list[Client]:
    owner, bots = rig.new_bots(server, 2)
    seeds = [secrets.token_hex(32) for _ in range(matches)]
    started = [owner.new_match(*(bot.name for bot in bots), seed=seed, **ENDLESS) for seed in seeds]
    return [partial(one_by_one, next(ports), bots, match, seed) for match, seed in zip(started, seeds, strict=True)]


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


def ours(
    load: Load, webs: int, matches: int, seconds: float, cluster: Postgres | None, checkout: Path | None = None
) -> float:
    """Clients are shared out between the web processes in turn, as a load balancer would."""
    with rig.cardhall(cluster, checkout) as server, rig.web_processes(server, webs) as ports:
        return uvloop.run(measure(load(server, cycle(ports), matches), seconds))


class Side(NamedTuple):
    title: str
    run: Callable[[], float]
    target: float | None = None
    """Times the rate of the peer on PostgreSQL."""


def sides(matches: int, seconds: float, cluster: Postgres, release: Path) -> list[Side]:
    def three_ways(title: str, load: Load, target: float | None) -> list[Side]:
        return [
            Side(title, partial(ours, load, 1, matches, seconds, cluster), target),
            Side("  with two web processes", partial(ours, load, 2, matches, seconds, cluster), target),
            Side(f"  on {rig.RELEASE}, with one", partial(ours, load, 1, matches, seconds, cluster, release)),
        ]

    found = [
        Side("boardgame.io on PostgreSQL", partial(peer, matches, seconds, cluster)),
        Side("boardgame.io in memory", partial(peer, matches, seconds, None)),
        *three_ways("two bots on /play", in_batches, 12 if matches == MANY else None),
    ]
    return found + three_ways("one move a request", singly, 2) if matches == FEW else found


def report_side(side: Side, rates: Sequence[float], stored: Sequence[float], in_memory: Sequence[float]) -> None:
    ratio, to_memory = Ratio(rates, stored), Ratio(rates, in_memory)
    aim, met = (f" (target {side.target}x)", ratio.median >= side.target) if side.target else ("", None)
    figure = f"{statistics.median(rates):,.0f} = {ratio}, {to_memory.median:.2f}x"
    report(side.title + aim, figure, met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="for each measurement (default 5)")
    parser.add_argument("--rounds", type=int, default=5, help="the sides take turns; medians count (default 5)")
    asked = parser.parse_args()
    gc.set_threshold(100_000)  # the load shares the server's cores
    if not (PEER / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--no-package-lock"], cwd=PEER, check=True)
    with rig.postgres() as cluster, rig.release() as release:
        for matches in (FEW, MANY):
            print(f"Moves a second in {matches} matches; times the first row (least-most); times the second")
            compared = sides(matches, asked.seconds, cluster, release)
            rounds = [[side.run() for side in compared] for _ in range(asked.rounds)]
            stored, in_memory, *_ = measured = list(zip(*rounds, strict=True))
            for side, rates in zip(compared, measured, strict=True):
                report_side(side, rates, stored, in_memory)


if __name__ == "__main__":
    main()
