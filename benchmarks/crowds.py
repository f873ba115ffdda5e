"""Crowds of bots and readers: `python -m benchmarks.crowds`. With `--release FOLDER`, beside that checkout's server."""

import argparse
import asyncio
import gc
import statistics
import time
from collections.abc import Coroutine, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import uvloop

from tests.support.clients import Api
from tests.support.servers import Server, unique, wait_for

from . import rig
from .moves import Tally
from .rig import ENDLESS, Line, report

PAUSE_SECONDS = 0.2  # between a person's moves


class Crowd(Tally):
    timeouts = 0


async def instant_bot(port: int, bot: Api, crowd: Crowd) -> None:
    """It dials out, answers at once, and counts the moves that the clock made for it."""
    line, seen, moves = await Line.open(port, bot), {}, []
    try:
        while True:
            with suppress(rig.Refused):  # a 503: send the same again
                reply = await line.call("POST", "/play", {"moves": moves, "seen": seen, "wait": 5})
                crowd.moves += sum(result["ok"] for result in reply["results"])
                for match in reply["turns"] + reply["ended"]:
                    mine = (entry for entry in match.get("log", ()) if entry["seat"] == match["you"]["seat"])
                    crowd.timeouts += sum((entry["kind"], entry["by"]) == ("move", "clock") for entry in mine)
                    seen[match["id"]] = match["seq"]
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


def tournament(server: Server, bots: int, terms: rig.Json, seconds: float) -> Iterator[tuple[str, str]]:
    idle, person = idle_move(server), server.person()
    owner, entrants = rig.new_bots(server, bots)
    body = {"name": unique("crowd"), "game": "uno-flip", "entrants": [bot.name for bot in entrants], **terms}
    path, crowd = f"/tournaments/{owner.ok('POST', '/tournaments', body)['id']}", Crowd()

    async def play() -> list[float]:
        async with asyncio.TaskGroup() as group:
            running = [group.create_task(instant_bot(server.port, bot, crowd)) for bot in entrants]
            await asyncio.to_thread(owner.ok, "POST", f"{path}/start")
            times = await persons_moves(server.port, person, asyncio.sleep(seconds))
            for task in running:
                task.cancel()
        return times

    median = statistics.median(uvloop.run(play()))
    yield "timeouts", str(crowd.timeouts)
    yield "moves a second", f"{crowd.moves / seconds:,.0f}"
    yield "a person's median move", f"{median * 1000:.0f} ms = {median / idle:.1f}x idle"


def readers(server: Server) -> Iterator[tuple[str, str]]:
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

    for route in ("export", "stream"):
        worst = max(uvloop.run(persons_moves(server.port, person, read_thirty(route))))
        yield f"a person's worst move during 30 {route}s", f"{worst * 1000:,.0f} ms = {worst / idle:.0f}x idle"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=100, help="for each tournament (default 100)")
    parser.add_argument("--release", type=Path, help="a checkout of a release, to measure in turn with this one")
    parser.add_argument("--sqlite", action="store_true", help="leave PostgreSQL out")
    asked = parser.parse_args()
    gc.set_threshold(100_000)  # the load shares the server's cores
    swiss, round_robin = {"format": "swiss", "matches_per_pairing": 8}, {"format": "round_robin"}
    cases = {
        "256 bots in a Swiss": lambda server: tournament(server, 256, swiss, asked.seconds),
        "60 bots in a round robin": lambda server: tournament(server, 60, round_robin, asked.seconds / 3),
        "Readers of a 20,000-move match": readers,
    }
    with rig.postgres() as cluster:
        for database in [None] if asked.sqlite else [None, cluster]:
            for title, case in cases.items():
                for checkout in [None, asked.release] if asked.release else [None]:
                    print(f"{title}, on {rig.POSTGRESQL if database else rig.SQLITE}: {checkout or 'this checkout'}")
                    with rig.cardhall(database, checkout) as server:
                        for what, figure in case(server):
                            report(what, figure)


if __name__ == "__main__":
    main()
