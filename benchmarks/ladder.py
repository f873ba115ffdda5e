"""How soon the ladder places bots, on `cardhall serve` with its usual share of the CPU: `python -m benchmarks.ladder`.

- `fresh`: a new server places its house bots and goes quiet, while a person plays.
- `servers`: two new servers are given the same eight bots in opposite orders, and their UNO ladders are compared. The
  second then has a dozen bots or more on its ladder, and one more upload is timed.
- `upload`: only that upload, on one server, which is quicker.
"""

import argparse
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

import psutil

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from ratings.matchmaker import TARGET_MARGIN
from tests.support.clients import Api
from tests.support.hosting import host_on_server
from tests.support.servers import Server

from . import rig
from .rig import report
from .styles import SOURCES

PLACED_WITHIN, QUIET_WITHIN = 180, 120
GIVE_UP_AFTER = 3 * 3600


def cpu_seconds(server: Server) -> float:
    launcher = psutil.Process(server.popen.pid)
    return sum(sum(each.cpu_times()[:4]) for each in [launcher, *launcher.children(recursive=True)])


def move_times(person: Api, moves: int = 10) -> list[float]:
    """In ms, for a person's moves against a house bot, four a second."""
    match, times = person.new_match("me", "house:eager", **rig.ENDLESS), []
    for _ in range(moves):
        while not match["you"]["legal"]:
            match = person.match(match, after=match["seq"], wait=10)
        began = time.perf_counter()
        match = person.move(match)
        times.append(1000 * (time.perf_counter() - began))
        time.sleep(0.25)
    person.ok("POST", f"/matches/{match['id']}/resign")
    return times


def watch(server: Server, goals: dict[str, Callable[[], bool]], between: Callable[[], object]) -> dict[str, float]:
    """The seconds from now since which each goal has held, once all of them do."""
    began, since = time.monotonic(), {}
    while len(since) < len(goals):
        if time.monotonic() - began > GIVE_UP_AFTER:
            raise TimeoutError(f"Not reached: {', '.join(goals.keys() - since)}.\n{server.output}")
        between()
        since = {name: since.get(name, time.monotonic() - began) for name, goal in goals.items() if goal()}
    return since


def fresh_server(server: Server) -> None:
    person, busy, cpu, began = server.person(), [], cpu_seconds(server), time.monotonic()

    def quiet(game: str) -> bool:
        placed = {row["player"] for row in server.api.all("/ratings", game=game) if row["placed"]}
        quick = {name for name, bot in house_bots(game).items() if bot.quick}
        return quick <= placed and not server.api.all("/matches", status="active", game=game)

    goals = {game: lambda game=game: quiet(game) for game in GAMES}
    took = max(watch(server, goals, lambda: busy.extend(move_times(person))).values())
    report(f"quiet after (target {QUIET_WITHIN} s)", f"{took:.0f} s", took <= QUIET_WITHIN)
    matches = sum(row["matches"] for game in GAMES for row in server.api.all("/ratings", game=game)) // 2
    report("rated matches; CPU time of the whole server", f"{matches:,}; {cpu_seconds(server) - cpu:.0f} s")
    report("  cores used", f"{(cpu_seconds(server) - cpu) / (time.monotonic() - began):.2f} of {psutil.cpu_count()}")
    compare_idle_cpu(server)
    idle = move_times(person, 100)
    figures = [f"{median(times):.0f}, {rig.percentile(times, 99):.0f}" for times in (busy, idle)]
    report("a person's move in ms, median and p99: meanwhile; after", "; ".join(figures))


def compare_idle_cpu(server: Server) -> None:
    """Both servers idle through the same minute."""
    with rig.cardhall(None, rig.release()) as earlier:
        time.sleep(10)  # for its start to be over
        newest, before = server.api.ok("GET", "/matches")["results"][0]["id"], cpu_seconds(server)
        earlier_before = cpu_seconds(earlier)
        time.sleep(60)
        now, then = (cpu_seconds(server) - before) / 60, (cpu_seconds(earlier) - earlier_before) / 60
    quiet = server.api.ok("GET", "/matches")["results"][0]["id"] == newest
    report("then, a match is dealt within a minute", "no" if quiet else "yes", quiet)
    what = f"  share of a core used; by {rig.RELEASE} (target 1.1x)"
    report(what, f"{now:.1%}; {then:.1%} = {now / then:.2f}x", now <= 1.1 * then)


# The check passes a bot only for the games that it can play, and this keeps the ladder's work to one game.
UNO_ONLY = """
_any_game = choose


def choose(turn):
    assert turn.game == "uno"
    return _any_game(turn)
"""


def uno_ladder(server: Server) -> dict[str, rig.Json]:
    return {row["player"]: row for row in server.api.all("/ratings", game="uno")}


def margin(row: rig.Json) -> float:
    return row["strength"]["high"] - row["strength"]["value"]


def place(server: Server, names: list[str]) -> dict[str, rig.Json]:
    """Upload the bots, each for an owner of its own, and each once the one before has played some matches."""

    def wait_until(goal: Callable[[dict[str, rig.Json]], bool]) -> None:
        watch(server, {"the ladder": lambda: goal(uno_ladder(server))}, lambda: time.sleep(5))

    for name in names:
        host_on_server(server.person(), name, SOURCES[name] + UNO_ONLY)
        wait_until(lambda rows, name=name: name in rows and rows[name]["matches"] >= 30)
    wait_until(lambda rows: all(row["placed"] for row in rows.values()))
    return uno_ladder(server)


def compare(first: dict[str, rig.Json], second: dict[str, rig.Json]) -> None:
    for name in sorted(first, key=lambda name: -first[name]["strength"]["value"]):
        rows = first[name], second[name]
        gap = abs(rows[0]["strength"]["value"] - rows[1]["strength"]["value"])
        figures = [f"{row['strength']['value']:.0f} ±{margin(row):.0f} from {row['matches']} matches" for row in rows]
        report(name, "; ".join(figures), gap <= margin(rows[0]) + margin(rows[1]))
        if gap > math.hypot(*map(margin, rows)):
            print("    That gap should come up one time in twenty.")


def time_upload(server: Server, name: str) -> None:
    """This bot plays every game, as most do."""
    owner, others = server.person(), len(uno_ladder(server))
    owner.new_bot(name)
    cpu, began = cpu_seconds(server), time.monotonic()
    owner.ok("POST", f"/bots/{name}/versions", {"files": {"bot.py": SOURCES[name]}})
    took = watch(server, {name: lambda: uno_ladder(server).get(name, {}).get("placed")}, lambda: time.sleep(1))[name]
    row, cpu = uno_ladder(server)[name], cpu_seconds(server) - cpu
    figure = f"{row['strength']['value']:.0f} ±{margin(row):.0f} in {took:.0f} s, {row['matches']} matches"
    met = margin(row) <= TARGET_MARGIN and took < PLACED_WITHIN
    report(f"an upload among {others} bots (target {PLACED_WITHIN} s)", figure, met)
    report("  CPU time of the whole server; cores", f"{cpu:.0f} s; {cpu / (time.monotonic() - began):.2f}")


@contextmanager
def new_server(league: bool) -> Iterator[Server]:
    with rig.scratch() as folder:
        settings = {"CARDHALL_DATA": str(folder / "data"), "CARDHALL_LADDER_CPU": ""}
        with Server(folder, settings, league) as server:
            yield server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["fresh", "servers", "upload"])
    only = parser.parse_args().only
    last, *eight = SOURCES
    if only in (None, "fresh"):
        print("A fresh server's house bots, on SQLite")
        with new_server(league=True) as server:
            fresh_server(server)
    if only == "upload":
        with new_server(league=False) as server:
            place(server, eight)
            time_upload(server, last)
    if only in (None, "servers"):
        print("The same eight bots on two fresh servers")
        with new_server(league=False) as first, new_server(league=False) as second, ThreadPoolExecutor() as threads:
            compare(*threads.map(place, [first, second], [eight, eight[::-1]]))
            time_upload(second, last)


if __name__ == "__main__":
    main()
