"""A stored, rated tournament beside the local arena, and the server's memory: `python -m benchmarks.tournament`."""

import json
import subprocess
import time
from datetime import datetime

import psutil

from tests.support.servers import CARDHALL, Server

from . import rig
from .rig import report

BOTS = ["house:tactician", "house:eager"]
MATCHES = 200
MOST_SECONDS = 600


def arena_rate() -> float:
    command = [*CARDHALL, "arena", *BOTS, "--matches", str(10 * MATCHES), "--json"]
    played = json.loads(subprocess.check_output(command, timeout=MOST_SECONDS))
    return played["moves"] / played["seconds"]


def hold_tournament(server: Server, matches: int) -> tuple[float, float]:
    """Its moves a second, from its start until its last rating is in, and the most memory that the server took."""
    host, launcher = server.person(), psutil.Process(server.popen.pid)
    terms = {"name": "Bench", "game": "uno-flip", "format": "round_robin", "matches_per_pairing": matches}
    tournament = host.ok("POST", "/tournaments", {**terms, "entrants": BOTS})
    path, peak, until = f"/tournaments/{tournament['id']}", 0.0, time.monotonic() + MOST_SECONDS
    tournament = host.ok("POST", f"{path}/start")
    while tournament["status"] != "finished":
        if time.monotonic() > until:
            raise TimeoutError("The tournament did not finish.")
        time.sleep(1)
        peak, tournament = max(peak, rig.memory_mb(launcher)), host.ok("GET", path)
    played = host.all("/matches", tournament=tournament["id"], limit=200)
    if [match["rated"] for match in played] != [True] * matches:
        raise RuntimeError("The tournament was not played and rated in full.")
    took = datetime.fromisoformat(tournament["ended_at"]) - datetime.fromisoformat(tournament["started_at"])
    return sum(match["seq"] - 1 for match in played) / took.total_seconds(), peak


def main() -> None:
    print(f"{BOTS[0]} against {BOTS[1]}")
    local = arena_rate()
    report("cardhall arena, moves a second", f"{local:,.0f}")
    for set_up, server in rig.both_set_ups():
        idle = rig.memory_mb(psutil.Process(server.popen.pid))
        _, small = hold_tournament(server, MATCHES)
        rate, large = hold_tournament(server, 10 * MATCHES)
        report(f"through Celery, on {set_up}", f"{rate:,.0f} = {rate / local:.2f}x (target 0.33x)", rate >= local / 3)
        what = f"  PSS: idle, in {MATCHES} matches, in {10 * MATCHES:,} more"
        report(what, f"{idle:.0f}, {small:.0f}, {large:.0f} MB (target 600, flat)", large < min(600, 1.1 * small))


if __name__ == "__main__":
    main()
