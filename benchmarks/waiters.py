"""What waiting costs, and how soon a waiter wakes: `python -m benchmarks.waiters`."""

import asyncio
import resource
import time
from contextlib import suppress

import uvloop

from tests.support.clients import Api
from tests.support.servers import Server

from . import rig
from .rig import ENDLESS, Line, percentile, report

WAITERS = 2000
IDLE_BOTS = 200
MOVES = 1500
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


async def wait_for_ever(line: Line, method: str, path: str, body: rig.Json | None) -> None:
    with suppress(asyncio.CancelledError):
        while True:
            await line.call(method, path, body)
    line.close()


async def use_every_thread(server: Server, bots: list[Api]) -> None:
    """On SQLite each thread opens the file when it is first used, and keeps it open."""
    lines = [await Line.open(server.port, bot) for bot in bots]
    await asyncio.gather(*(line.call("POST", "/play", {"wait": 2}) for line in lines))
    for line in lines:
        line.close()


async def idle_waiters(server: Server) -> None:
    """Half are bots on /play, and half are spectators of quiet matches."""
    owner, (mover, *idle) = rig.new_bots(server, 1 + IDLE_BOTS)
    quiet = [owner.new_match("open", "open") for _ in range(IDLE_BOTS)]
    web = server.child("web")
    await use_every_thread(server, idle[:20])
    await move_times(server, mover, 200)
    alone = percentile(await move_times(server, mover, MOVES), 95)
    memory, connections = rig.memory_mb(web), server.database_connections()

    waiting = []
    for index in range(WAITERS // 2):
        watch = f"/matches/{quiet[index % IDLE_BOTS]['id']}?after=0&wait=30"
        bot, spectator = await Line.open(server.port, idle[index % IDLE_BOTS]), await Line.open(server.port, server.api)
        waiting.append(asyncio.create_task(wait_for_ever(bot, "POST", "/play", {"wait": 30})))
        waiting.append(asyncio.create_task(wait_for_ever(spectator, "GET", watch, None)))
        await asyncio.sleep(30 / (WAITERS / 2))  # spread out, so that their renewals go on during the moves
    crowded = percentile(await move_times(server, mover, MOVES), 95)
    each_kb = 1000 * (rig.memory_mb(web) - memory) / WAITERS
    connections_now = server.database_connections()
    for task in waiting:
        if task.done():
            task.result()
        task.cancel()
    await asyncio.gather(*waiting)

    report(f"memory for each of {WAITERS:,} waiters", f"{each_kb:.0f} KB (target 100)", each_kb < 100)
    report(
        "database connections, idle and with them", f"{connections}, {connections_now}", connections_now <= connections
    )
    figure = f"{alone:.1f}, {crowded:.1f} ms = {crowded / alone:.2f}x (target 2x)"
    report("a move's p95, alone and with them", figure, crowded <= 2 * alone)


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
