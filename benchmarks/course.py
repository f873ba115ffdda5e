"""A class's Swiss of hosted bots, from its start to its end: `python -m benchmarks.course [BOTS [ROUNDS]]`."""

import sys
import time
from datetime import datetime

from tests.support.hosting import host_on_server
from tests.support.servers import Server, unique

from . import rig
from .hosted import TACTICIAN
from .rig import report

BOTS, ROUNDS, MATCHES_PER_PAIRING = 60, 6, 4
TARGET_SECONDS = 600


def hold_course(server: Server, bots: int, rounds: int) -> tuple[float, int, int]:
    """Its seconds, matches and moves. Each bot has an owner and an upload of its own, as in a class."""
    teacher = server.person("teacher")
    terms = {"game": "uno-flip", "format": "swiss", "rounds": rounds, "matches_per_pairing": MATCHES_PER_PAIRING}
    course = teacher.ok("POST", "/tournaments", {"name": "Course", "private": True, "hosted_only": True, **terms})
    path, entrants = f"/tournaments/{course['id']}", []
    for number in range(bots):
        entrants.append(host_on_server(server.person("student"), unique("bot"), f"{TACTICIAN}\n# {number}\n"))
        entrants[-1].ok("POST", f"{path}/entries", {"bot": "me", "entry_code": course["entry_code"]})
    course, until = teacher.ok("POST", f"{path}/start"), time.monotonic() + 3 * TARGET_SECONDS
    while course["status"] != "finished":
        if time.monotonic() > until:
            raise TimeoutError(f"The course did not finish: {course['progress']}")
        time.sleep(1)
        course = teacher.ok("GET", path)
    played = teacher.all("/matches", tournament=course["id"], status="finished", limit=200)
    mistakes = [each for bot in entrants for each in bot.all(f"/bots/{bot.name}/incidents")]
    if len(played) != bots // 2 * rounds * MATCHES_PER_PAIRING or mistakes:
        raise RuntimeError(f"The course was not played in full. {mistakes[:1]}")
    took = datetime.fromisoformat(course["ended_at"]) - datetime.fromisoformat(course["started_at"])
    return took.total_seconds(), len(played), sum(match["seq"] - 1 for match in played)


def main(bots: int = BOTS, rounds: int = ROUNDS) -> None:
    print(f"{bots} hosted bots with the tactician's code, in a Swiss of {rounds} rounds of UNO Flip to 500 points")
    full_size = (bots, rounds) == (BOTS, ROUNDS)
    for set_up, server in rig.both_set_ups():
        seconds, matches, moves = hold_course(server, bots, rounds)
        met = seconds < TARGET_SECONDS if full_size else None
        report(f"seconds for {matches} matches, on {set_up}", f"{seconds:,.0f} (target {TARGET_SECONDS})", met)
        report("  moves, and moves a second", f"{moves:,}, {moves / seconds:,.0f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
