"""What a hosted match costs with one worker and with three: `python -m benchmarks.workers [ROUNDS]`."""

import sys
from collections.abc import Callable
from functools import partial
from statistics import median
from urllib.parse import urlsplit

import uvloop

from runtime.roles import PROCESSES
from tests.support.cluster import Cluster, start_cluster
from tests.support.hosting import host_on_server
from tests.support.servers import unique

from . import hosted, moves, rig
from .rig import ENDLESS, Ratio, Work, report

MATCHES, SECONDS = 12, 8
MOST_COST = 1.2


def against_a_remote_bot(server: Cluster) -> Work:
    """Each of the hosted bot's turns is a task of its own. Only the remote bot's moves are counted."""
    owner, (remote,) = rig.new_bots(server, 1)
    bot = host_on_server(owner, unique("bot"), hosted.TACTICIAN)
    for _ in range(MATCHES):
        owner.new_match(bot.name, remote.name, **ENDLESS)
    clients = [partial(moves.dial_out, urlsplit(server.urls[0]).port, remote)]
    uvloop.run(moves.measure(clients, SECONDS))  # so that every worker has loaded the runner
    return uvloop.run(moves.measure(clients, SECONDS))


def against_a_hosted_bot(server: Cluster) -> Work:
    pair = hosted.Pair(server)
    pair.play(MATCHES)
    return pair.play(4 * MATCHES)


def measure(role: str, count: int, load: Callable[[Cluster], Work]) -> Work:
    """Not on `cardhall serve`, which chooses its own number of workers."""
    workers = [*PROCESSES, *(f"{role}-{number}" for number in range(1, count))]
    with rig.scratch() as folder, start_cluster(folder, workers) as cluster:
        return load(cluster)


def main(rounds: int = 3) -> None:
    for role, load in {"hosted": against_a_remote_bot, "bulk_hosted": against_a_hosted_bot}.items():
        print(f"One `{role}` worker; three")
        one, three = zip(*([measure(role, n, load) for n in (1, 3)] for _ in range(rounds)), strict=True)
        rates, costs = ([[getattr(w, name) for w in side] for side in (one, three)] for name in ("rate", "cpu_ms"))
        cost = Ratio(costs[1], costs[0])
        report("moves a second", "{:,.0f}; {:,.0f} = {}".format(*map(median, rates), Ratio(rates[1], rates[0])))
        figure = "{:.2f}; {:.2f} = {}".format(*map(median, costs), cost)
        report(f"ms of CPU a move (target {MOST_COST}x at most)", figure, cost.median <= MOST_COST)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
