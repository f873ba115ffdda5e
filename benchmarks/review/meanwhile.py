"""A person's moves while reviews are being made: `python -m benchmarks.review.meanwhile`. Exits with 1 on a miss."""

import asyncio
import sys
from itertools import chain
from statistics import median
from time import perf_counter

import uvloop

from benchmarks import rig
from benchmarks.crowds import persons_moves
from cardhall.bots.runners.processes import CORES
from tests.support.servers import Server, wait_for

ROUNDS = 5
ASKERS = 2 * CORES  # each gets one slice at a time, so this keeps every core busy
SLOWEST = 1.1  # times idle, which allows for the noise of timing


def one_round(server: Server) -> tuple[list[float], list[float]]:
    """The seconds that each move took while whole matches were reviewed, and then for as long on the idle server."""
    person, askers = server.person(), [server.person() for _ in range(ASKERS)]
    matches = [
        asker.new_match("house:eager", "house:eager", game="uno", options={"target_score": 300}) for asker in askers
    ]
    wait_for(
        lambda: all(asker.match(match)["status"] == "finished" for asker, match in zip(askers, matches, strict=True)),
        120,
    )

    async def review(asker: rig.Api, match: rig.Json) -> None:
        line = await rig.Line.open(server.port, asker)
        while "chances" not in await line.call("GET", f"/matches/{match['id']}/review"):
            await asyncio.sleep(1)
        line.close()

    async def review_all() -> None:
        await asyncio.gather(*map(review, askers, matches))

    began = perf_counter()
    busy = uvloop.run(persons_moves(server.port, person, review_all()))
    return busy, uvloop.run(persons_moves(server.port, person, asyncio.sleep(perf_counter() - began)))


def main() -> None:
    with rig.cardhall(None) as server:
        rounds = [one_round(server) for _ in range(ROUNDS)]
    busy, idle = zip(*rounds, strict=True)
    for name, times in (("during reviews", [*chain(*busy)]), ("idle", [*chain(*idle)])):
        figures = f"{1000 * median(times):.1f} ms; {1000 * rig.percentile(times, 95):.1f} ms"
        rig.report(f"{len(times)} moves, {name}: median; 95th percentile", figures)
    ratio = rig.Ratio(list(map(median, busy)), list(map(median, idle)))
    rig.report(f"the median move, times idle (target {SLOWEST})", str(ratio), ratio.median <= SLOWEST)
    sys.exit(ratio.median > SLOWEST)


if __name__ == "__main__":
    main()
