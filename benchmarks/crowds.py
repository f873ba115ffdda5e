"""Crowds of bots and readers, on this checkout and on a release in turn: `python -m benchmarks.crowds`."""

import argparse
import asyncio
import gc
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import httpx
import uvloop

from cardhall.bots.runners.processes import CORES
from tests.support.clients import Api
from tests.support.servers import Server, unique, wait_for

from . import rig
from .moves import Tally
from .rig import ENDLESS, Line, Stopwatch, Work, report

T = TypeVar("T")
Serve = Callable[[Path | None], AbstractContextManager[Server]]

SWISS_SECONDS, ROUND_ROBIN_SECONDS = 100, 15
PAUSE_SECONDS = 0.2  # between a person's moves


async def instant_bot(port: int, bot: Api, tally: Tally) -> None:
    """It dials out, and answers at once."""
    line, seen, moves = await Line.open(port, bot), {}, []
    try:
        while True:
            with suppress(rig.Refused):  # a 503: send the same again
                reply = await line.call("POST", "/play", {"moves": moves, "seen": seen, "wait": 5})
                tally.moves += sum(result["ok"] for result in reply["results"])
                seen |= {match["id"]: match["seq"] for match in reply["turns"]}
                for match in reply["ended"]:
                    del seen[match["id"]]
                moves = [{"match": match["id"], **rig.next_move(match)} for match in reply["turns"]]
    finally:
        line.close()


async def persons_moves(port: int, person: Api, until: Coroutine[Any, Any, Any]) -> list[float]:
    """The seconds that each of a person's moves took, against a house bot, until `until` is done."""
    line, times = await Line.open(port, person), []
    match = await line.call("POST", "/matches", {"game": "uno-flip", "seats": ["me", "house:eager"], **ENDLESS})
    meanwhile = asyncio.ensure_future(until)
    while not meanwhile.done():
        if match["you"]["legal"]:
            began = time.perf_counter()
            match = await line.call("POST", f"/matches/{match['id']}/moves", rig.next_move(match))
            times.append(time.perf_counter() - began)
        else:
            match = await line.call("GET", f"/matches/{match['id']}")
        await asyncio.sleep(PAUSE_SECONDS)
    line.close()
    meanwhile.result()
    return times


def idle_move(server: Server) -> float:
    return statistics.median(uvloop.run(persons_moves(server.port, server.person(), asyncio.sleep(4))))


class Crowd(NamedTuple):
    timeouts: int
    work: Work
    persons_move: float
    """The median, as a multiple of its time on the idle server."""


def tournament(server: Server, bots: int, terms: rig.Json, seconds: float) -> Crowd:
    idle, person = idle_move(server), server.person()
    owner, entrants = rig.new_bots(server, bots)
    body = {"name": unique("crowd"), "game": "uno-flip", "entrants": [bot.name for bot in entrants], **terms}
    path = f"/tournaments/{owner.ok('POST', '/tournaments', body)['id']}"

    async def play() -> tuple[list[float], Work, datetime]:
        tally = Tally()
        async with asyncio.TaskGroup() as group:
            running = [group.create_task(instant_bot(server.port, bot, tally)) for bot in entrants]
            await asyncio.to_thread(owner.ok, "POST", f"{path}/start")
            watch = Stopwatch()
            times = await persons_moves(server.port, person, asyncio.sleep(seconds))
            for task in running:
                task.cancel()
        return times, watch.stop(tally.moves), datetime.now(UTC)

    times, work, stopped = uvloop.run(play())
    incidents = [incident for bot in entrants for incident in owner.all(f"/bots/{bot.name}/incidents")]
    timeouts = sum(each["kind"] == "timeout" and datetime.fromisoformat(each["at"]) < stopped for each in incidents)
    return Crowd(timeouts, work, statistics.median(times) / idle)


@contextmanager
def other_work(processes: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(processes):
            busy = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(busy.kill)
        yield


def readers(server: Server) -> dict[str, float]:
    """A person's worst move during thirty reads by each route, as a multiple of its time on the idle server."""
    person = server.person()
    long = person.new_match(*["house:random"] * 10, **ENDLESS)
    wait_for(lambda: person.match(long)["status"] == "finished", 300)
    idle = idle_move(server)

    async def read_thirty(route: str) -> None:
        async def read(client: httpx.AsyncClient) -> None:
            async with client.stream("GET", f"{server.url}/api/v1/matches/{long['id']}/{route}") as response:
                async for _ in response.aiter_raw():
                    pass

        async with httpx.AsyncClient(timeout=300, trust_env=False, verify=False) as client:
            await asyncio.gather(*(read(client) for _ in range(30)))

    return {
        route: max(uvloop.run(persons_moves(server.port, person, read_thirty(route)))) / idle
        for route in ("export", "stream")
    }


def both(serve: Serve, release: Path, measure: Callable[[Server], T]) -> tuple[T, T]:
    """On this checkout, and then on the release."""
    with serve(None) as server:
        now = measure(server)
    with serve(release) as server:
        return now, measure(server)


def swiss(serve: Serve, release: Path) -> None:
    terms = {"format": "swiss", "matches_per_pairing": 8}
    with other_work(CORES):
        now, then = both(serve, release, lambda server: tournament(server, 256, terms, SWISS_SECONDS))
    report(
        "256 bots in a Swiss, on busy cores: timeouts (target 0)", f"{now.timeouts}; {then.timeouts}", not now.timeouts
    )
    report("  moves a second", f"{now.work.rate:,.0f}; {then.work.rate:,.0f}")


def class_of_sixty(server: Server) -> Crowd:
    return tournament(server, 60, {"format": "round_robin"}, ROUND_ROBIN_SECONDS)


def round_robin(serve: Serve, release: Path) -> None:
    now, then = (crowd.persons_move for crowd in both(serve, release, class_of_sixty))
    report("a person's median move among 60 bots, times idle (target 8)", f"{now:.1f}; {then:.1f}", now <= 8)


def long_reads(serve: Serve, release: Path) -> None:
    now, then = both(serve, release, readers)
    for route, worst in now.items():
        what = f"worst move during 30 {route}s, times idle (target 20)"
        report(what, f"{worst:,.0f}; {then[route]:,.0f}", worst <= 20)


def main() -> None:
    cases = {case.__name__: case for case in (swiss, round_robin, long_reads)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=cases)
    only = parser.parse_args().only
    gc.set_threshold(100_000)  # the load shares the server's cores
    release = rig.release()
    with rig.postgres() as cluster:
        for set_up, database in ((rig.SQLITE, None), (rig.POSTGRESQL, cluster)):
            print(f"On {set_up}: this checkout; {rig.RELEASE}")
            for case in [cases[only]] if only else cases.values():
                case(partial(rig.cardhall, database), release)


if __name__ == "__main__":
    main()
