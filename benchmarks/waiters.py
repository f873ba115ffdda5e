"""What waiting costs, and how soon a waiter wakes: `python -m benchmarks.waiters`."""

import asyncio
import resource
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from itertools import cycle, islice
from random import Random
from statistics import median

import uvloop

from tests.support.clients import Api
from tests.support.servers import Server

from . import rig
from .rig import ENDLESS, Line, Ratio, percentile, report

WAITERS = 2000
IDLE_BOTS = 200
WAIT_SECONDS = 30
ROUNDS = 5
SETTLING_MOVES, MOVES = 300, 1500
WAKE_UPS = 1000


async def move_times(server: Server, bot: Api, count: int) -> list[float]:
    line, times = await Line.open(server.port, bot), []
    match = bot.new_match("me", "house:eager", **ENDLESS)
    for _ in range(count):
        began = time.perf_counter()
        match = await line.call("POST", f"/matches/{match['id']}/moves", rig.next_move(match))
        times.append(1000 * (time.perf_counter() - began))
    line.close()
    return times


async def wake_up_times(server: Server) -> list[float]:
    """From sending a move to the whole answer of the other seat, which was waiting."""
    owner, bots = rig.new_bots(server, 2)
    path = f"/matches/{owner.new_match(*(bot.name for bot in bots), **ENDLESS)['id']}"
    lines = [await Line.open(server.port, bot) for bot in bots]
    seen, times = [await line.call("GET", path) for line in lines], []
    for _ in range(WAKE_UPS):
        mover = seen[0]["to_act"][0]
        other = 1 - mover
        lines[other].send("GET", f"{path}?after={seen[other]['seq']}&wait=30")
        await asyncio.sleep(0.01)
        began = time.perf_counter()
        lines[mover].send("POST", f"{path}/moves", rig.next_move(seen[mover]))
        seen[other] = await lines[other].receive()
        times.append(1000 * (time.perf_counter() - began))
        seen[mover] = await lines[mover].receive()
    return times


async def wait_for_ever(line: Line, match_id: str | None, seconds: float) -> None:
    """As a spectator of the match, or else as a bot on /play. Its first wait is for `seconds`."""
    with closing(line):
        while True:
            if match_id:
                await line.call("GET", f"/matches/{match_id}?after=0&wait={seconds:.3f}")
            else:
                await line.call("POST", "/play", {"wait": seconds})
            seconds = WAIT_SECONDS


@asynccontextmanager
async def crowd(server: Server, bots: list[Api], quiet: list[rig.Json]) -> AsyncIterator[None]:
    """Half are bots, and half spectators. Their first waits differ, so that their renewals go on during the moves."""
    first_waits = Random(0)
    async with asyncio.TaskGroup() as group:
        waiting = []
        for bot, match in islice(cycle(zip(bots, quiet, strict=True)), WAITERS // 2):
            for client, match_id in ((bot, None), (server.api, match["id"])):
                line = await Line.open(server.port, client)
                await line.call("GET", "/games")  # its answer paces the arrivals
                waiting.append(group.create_task(wait_for_ever(line, match_id, first_waits.uniform(0, WAIT_SECONDS))))
        yield
        for task in waiting:
            task.cancel()


async def use_every_thread(server: Server, bots: list[Api], match: rig.Json) -> None:
    """On SQLite each thread opens the file when it is first used, and keeps it open. No one route takes them all."""
    lines = [await Line.open(server.port, bot) for bot in bots]
    calls = [("POST", "/play", {"wait": 2}), ("GET", "/matches"), ("GET", f"/matches/{match['id']}")]
    await asyncio.gather(*(line.call(*call) for line, call in zip(lines, cycle(calls))))
    for line in lines:
        line.close()


async def settled_p95(server: Server, mover: Api) -> float:
    return percentile((await move_times(server, mover, SETTLING_MOVES + MOVES))[SETTLING_MOVES:], 95)


async def idle_waiters(server: Server) -> None:
    """The crowd comes and goes, so that each round has its own baseline."""
    owner, (mover, *idle) = rig.new_bots(server, 1 + IDLE_BOTS)
    quiet = [owner.new_match("open", "open") for _ in range(IDLE_BOTS)]
    web = server.child("web")
    await use_every_thread(server, idle[:60], quiet[0])
    await move_times(server, mover, SETTLING_MOVES)
    memory, connections = rig.memory_mb(web), server.database_connections()

    rounds = []
    for _ in range(ROUNDS):
        alone = await settled_p95(server, mover)
        async with crowd(server, idle, quiet):
            rounds.append((alone, await settled_p95(server, mover), rig.memory_mb(web), server.database_connections()))
    without, crowded, memories, connected = zip(*rounds, strict=True)

    each_kb = 1000 * (max(memories) - memory) / WAITERS
    report(f"memory for each of {WAITERS:,} waiters", f"{each_kb:.0f} KB (target 100)", each_kb < 100)
    most = max(connected)
    report("database connections, idle and with them", f"{connections}, {most}", most <= connections)
    ratio = Ratio(crowded, without)
    figure = f"{median(without):.1f}, {median(crowded):.1f} ms = {ratio}"
    report("a move's p95, alone and with them (target 2x)", figure, ratio.median <= 2)


def main() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(2 * WAITERS, hard) if hard > 0 else 2 * WAITERS, hard))
    for set_up, server in rig.both_set_ups():
        print(f"Waiting, on {set_up}")
        times = uvloop.run(wake_up_times(server))
        report(
            "from a move to the other's wake-up: median, p99",
            f"{percentile(times, 50):.1f}, {percentile(times, 99):.1f} ms",
        )
        uvloop.run(idle_waiters(server))


if __name__ == "__main__":
    main()
