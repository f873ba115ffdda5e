"""The speed table, beside the last release and the peers: `python -m benchmarks.speed [ROW ...]`.

The sides of a row take turns, each on a new server, and ratios are taken within each round. Every server is on
PostgreSQL and Redis. On a busy machine, trust the CPU time a move more than the moves a second.
"""

import argparse
import gc
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from tests.support.postgres import Postgres
from tests.support.servers import Server

from . import crowds, hosted, moves, rig
from .rig import Ratio, Work, report

SECONDS = 5
NO_SLOWER = 1 / 1.1
MOST_IDLE_MB = 600


class Side(NamedTuple):
    name: str
    run: Callable[[], Work]
    target: float | None = None
    """What this checkout should reach, as a multiple of this side's rate."""


class Row(NamedTuple):
    title: str
    load: Callable[[Server], Work]
    against_release: float | None
    peer: Side | None = None


def rows(cluster: Postgres) -> dict[str, Row]:
    def boardgame_io(matches: int, target: float) -> Side:
        return Side("boardgame.io", partial(moves.peer, matches, SECONDS, cluster), target)

    gauntlet = hosted.Gauntlet()
    return {
        "play": Row(
            f"Two bots on /play, in {moves.MANY} matches",
            partial(moves.ours, moves.in_batches, moves.MANY, SECONDS),
            NO_SLOWER,
            boardgame_io(moves.MANY, 12),
        ),
        "single": Row(
            f"One move a request, in {moves.FEW} matches",
            partial(moves.ours, moves.singly, moves.FEW, SECONDS),
            NO_SLOWER,
            boardgame_io(moves.FEW, 3.5),
        ),
        "hosted": Row(
            "Hosted against hosted, stored and rated",
            hosted.rated_matches,
            NO_SLOWER,
            Side("kaggle-environments", hosted.kaggle, 6),
        ),
        "gauntlet": Row(
            "A gauntlet of hosted bots, through Celery and stored",
            gauntlet.on_server,
            None,
            Side("`cardhall gauntlet`", gauntlet.by_command, 0.8),
        ),
        "class": Row("A class of 60 that dial out", lambda server: crowds.class_of_sixty(server).work, 1.3),
    }


def on_new_server(row: Row, cluster: Postgres, checkout: Path | None = None) -> Work:
    with rig.cardhall(cluster, checkout) as server:
        return row.load(server)


def cpu_ms(rounds: Sequence[Work]) -> list[float]:
    return [work.cpu_ms for work in rounds if work.cpu_seconds]


def compare(sides: list[Side], rounds: int) -> None:
    """The first side is this checkout."""
    ours, *others = zip(*([side.run() for side in sides] for _ in range(rounds)), strict=True)
    rates = [work.rate for work in ours]
    report("moves a second; ms of CPU a move", f"{median(rates):,.0f}; {median(cpu_ms(ours)):.3f}")
    for side, theirs in zip(sides[1:], others, strict=True):
        ratio = Ratio(rates, [work.rate for work in theirs])
        what = f"times the {median(work.rate for work in theirs):,.0f} of {side.name}"
        report(f"{what} (target {side.target:.2f}x)", str(ratio), ratio.median >= side.target)
        if cpu := cpu_ms(theirs):
            report(f"  CPU a move, as a share of its {median(cpu):.3f} ms", str(Ratio(cpu_ms(ours), cpu)))


def idle_memory(cluster: Postgres) -> None:
    print("The PSS of all of `cardhall serve`, idle", flush=True)
    for name, database in ((rig.SQLITE, None), (rig.POSTGRESQL, cluster)):
        with rig.cardhall(database) as server:
            used = rig.memory_mb(psutil.Process(server.popen.pid))
        report(f"on {name} (target {MOST_IDLE_MB} MB)", f"{used:.0f} MB", used < MOST_IDLE_MB)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "rows", nargs="*", help="some of play, single, hosted, gauntlet, class and memory (default all)"
    )
    parser.add_argument("--rounds", type=int, default=3, help="medians count (default 3)")
    parser.add_argument("--no-peers", action="store_true", help=f"compare with {rig.RELEASE} alone")
    asked = parser.parse_args()
    gc.set_threshold(100_000)  # the load shares the server's cores
    with rig.postgres() as cluster:
        table = rows(cluster)
        if unknown := set(asked.rows) - {*table, "memory"}:
            parser.error(f"There is no row named {unknown.pop()}.")
        for row in (table[name] for name in asked.rows or table if name in table):
            print(row.title, flush=True)
            run = partial(on_new_server, row, cluster)
            sides = [Side("this checkout", run)]
            if row.peer and not asked.no_peers:  # next to ours, before the machine has changed speed
                sides.append(row.peer)
            if row.against_release:
                sides.append(Side(rig.RELEASE, partial(run, rig.release()), row.against_release))
            compare(sides, asked.rounds)
        if "memory" in asked.rows or not asked.rows:
            idle_memory(cluster)


if __name__ == "__main__":
    main()
