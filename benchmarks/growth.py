"""Whether anything slows as a match or the database grows, and bytes a move: `python -m benchmarks.growth`."""

import re
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

import httpx
import psycopg

from tests.support.clients import Api
from tests.support.postgres import Postgres
from tests.support.servers import ROOT, Server

from . import rig
from .rig import ENDLESS, report
from .tournament import hold_tournament

PLAYERS, MOVES = 1000, 2_000_000
SAMPLES = 100
PAGES = {
    "the newest matches": "/api/v1/matches",
    "a player's matches": "/api/v1/matches?player=p7&limit=10",
    "the ladder": "/api/v1/ratings?game=uno-flip",
    "a player's ledger": "/api/v1/ratings/ledger?game=uno-flip&player=p7&limit=10",
    "a profile": "/api/v1/players/p7",
    "the home page": "/",
    "the ladder's page": "/ratings/uno-flip",
    "the dashboard": "/admin/",
    "the admin's log entries": "/admin/games/logrow/",
}


class Mover:
    """Each call makes one move against the house."""

    def __init__(self, client: Api) -> None:
        self.client, self.match = client, client.new_match("me", "house:eager", **ENDLESS)

    def __call__(self) -> None:
        self.match = self.client.move(self.match)

    def play_to(self, seq: int) -> "Mover":
        while self.match["seq"] < seq:
            self()
        return self


def compare(what: str, small: Callable[[], object], large: Callable[[], object], target: float) -> None:
    """In turns, so that the machine's moods fall on both alike."""
    times: tuple[list[float], list[float]] = ([], [])
    for _ in range(SAMPLES):
        for call, taken in zip((small, large), times, strict=True):
            began = time.perf_counter()
            call()
            taken.append(1000 * (time.perf_counter() - began))
    before, after = map(statistics.median, times)
    report(what, f"{before:.1f}, {after:.1f} ms = {after / before:.2f}x (target {target}x)", after <= target * before)


def give_a_past(server: Server, players: int, moves: int) -> None:
    command = [sys.executable, "-m", "benchmarks.history", str(players), str(moves)]
    subprocess.run(command, env=server.env, cwd=ROOT, check=True, timeout=1200)


def as_operator(server: Server) -> httpx.Client:
    browser = httpx.Client(base_url=server.url, trust_env=False, timeout=60)
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get("/admin/login/").text)[1]
    browser.post(
        "/admin/login/", data={"username": "admin", "password": server.admin_password, "csrfmiddlewaretoken": token}
    )
    return browser


def fetch(browser: httpx.Client, path: str) -> None:
    browser.get(path).raise_for_status()


def stored_bytes(server: Server) -> int:
    if url := server.env.get("DATABASE_URL"):
        with psycopg.connect(url) as db:
            return db.execute("SELECT pg_database_size(current_database())").fetchone()[0]
    with closing(sqlite3.connect(f"{server.env['CARDHALL_DATA']}/cardhall.sqlite3")) as db:
        return db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def measure(cluster: Postgres | None) -> None:
    with rig.cardhall(cluster) as small, rig.cardhall(cluster) as large:
        empty = stored_bytes(large)
        give_a_past(small, PLAYERS // 10, MOVES // 10)
        give_a_past(large, PLAYERS, MOVES)
        report("bytes a move, all told: a row an entry", f"{(stored_bytes(large) - empty) / MOVES:.0f}")

        late = Mover(large.person()).play_to(3900)
        compare("a move near the 50th, and near the 4,000th", Mover(late.client), late, 1.1)
        print(f"  With {MOVES // 10:,} moves and {PLAYERS // 10} players stored, and with ten times that:")
        compare("a move", Mover(small.person()), Mover(large.person()), 1.5)
        with closing(as_operator(small)) as first, closing(as_operator(large)) as second:
            for what, path in PAGES.items():
                compare(what, partial(fetch, first, path), partial(fetch, second, path), 1.5)

        before = stored_bytes(small)
        hold_tournament(small, 500)
        moves = sum(match["seq"] - 1 for match in small.api.all("/matches", player="house:tactician", limit=200))
        report("bytes a move, all told: packed", f"{(stored_bytes(small) - before) / moves:.0f}")


def main() -> None:
    print(f"Growth, on {rig.SQLITE}")
    measure(None)
    print(f"Growth, on {rig.POSTGRESQL}")
    with rig.postgres() as cluster:
        measure(cluster)


if __name__ == "__main__":
    main()
