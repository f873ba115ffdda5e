"""How soon the ladder places bots, on `cardhall serve` with its usual share of the CPU: `python -m benchmarks.ladder`.

First a fresh server places its house bots and goes quiet, while a person plays. Then bots are uploaded to it, one at a
time: the starter file, and one that plays as the tactician does.
"""

import argparse
import time
from collections.abc import Callable
from importlib.resources import files
from statistics import median

import psutil

from cardhall.bots import house_bots
from cardhall.rules import GAMES
from ratings.matchmaker import TARGET_MARGIN
from tests.support.clients import Api
from tests.support.hosting import host_on_server
from tests.support.servers import Server, unique

from . import rig
from .rig import report

PLACED_WITHIN = 180
GIVE_UP_AFTER = 3 * 3600
TACTICIAN = """
from cardhall.bots import house_bots

def choose(turn):
    return house_bots(turn.game)["house:tactician"].choose(turn)
"""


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

    def ladder(game: str, order: str = "strength") -> list[rig.Json]:
        return server.api.all("/ratings", game=game, order=order)

    def in_order(order: str) -> bool:
        return all([row["player"] for row in ladder(game, order)] == [*house_bots(game)][::-1] for game in GAMES)

    def placed(quick_only: bool) -> bool:
        wanted = {
            game: {name for name, bot in house_bots(game).items() if bot.quick or not quick_only} for game in GAMES
        }
        return all(wanted[game] <= {row["player"] for row in ladder(game) if row["placed"]} for game in GAMES)

    ordered: list[float] = []

    def look() -> None:
        busy.extend(move_times(person))
        ordered[:] = (ordered or [time.monotonic() - began]) if in_order("strength") else []

    took = watch(server, {"quick": lambda: placed(True), "all": lambda: placed(False)}, look)
    cores = (cpu_seconds(server) - cpu) / (time.monotonic() - began)
    report("in their true order by strength since", f"{ordered[0]:.0f} s" if ordered else "never", bool(ordered))
    report("  by Elo too, at the end", "yes" if in_order("rating") else "no")
    report("quick house bots placed; all placed", f"{took['quick']:.0f} s; {took['all']:.0f} s")
    report("rated matches", f"{sum(row['matches'] for game in GAMES for row in ladder(game)) // 2:,}")
    report("cores used by the whole server meanwhile", f"{cores:.2f} of {psutil.cpu_count()}")

    watch(server, {"idle": lambda: not server.api.all("/matches", status="active")}, lambda: time.sleep(5))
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


def upload(server: Server, title: str, code: str) -> None:
    owner, name = server.person(), unique("bot")
    owner.new_bot(name)
    cpu, began = cpu_seconds(server), time.monotonic()
    owner.ok("POST", f"/bots/{name}/versions", {"files": {"bot.py": code}})
    ratings: dict[str, rig.Json] = {}

    def look() -> None:
        time.sleep(1)
        ratings.update({row["game"]: row for row in server.api.ok("GET", f"/players/{name}")["ratings"]})

    took = watch(server, {game: lambda game=game: game in ratings and ratings[game]["placed"] for game in GAMES}, look)
    for game, row in ratings.items():
        value, margin = row["strength"]["value"], row["strength"]["high"] - row["strength"]["value"]
        figure = f"{value:.0f} ±{margin:.0f} in {took[game]:.0f} s, {row['matches']} matches"
        report(f"{title}, {game}", figure, margin <= TARGET_MARGIN and took[game] < PLACED_WITHIN)
    report("  cores used by the whole server", f"{(cpu_seconds(server) - cpu) / (time.monotonic() - began):.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--uploads-only", action="store_true", help="on a server with no house league")
    league = not parser.parse_args().uploads_only
    with rig.scratch() as folder:
        settings = {"CARDHALL_DATA": str(folder / "data"), "CARDHALL_LADDER_CPU": ""}
        with Server(folder, settings, league) as server:
            if league:
                print("A fresh server's house bots, on SQLite")
                fresh_server(server)
            host_on_server(server.person(), unique("first"), ladder=False)  # waits for the runner, which is built once
            print(f"From an upload to ±{TARGET_MARGIN} Elo (target {PLACED_WITHIN} s), in all games at once")
            upload(server, "the starter", files("cardhall.bots").joinpath("starter.py").read_text())
            upload(server, "the tactician's code", TACTICIAN)


if __name__ == "__main__":
    main()
