"""A class goes through the teaching guide twice with different seeds, and then through a Swiss twice.

    python -m benchmarks.course [--bots N] [--target POINTS] [--matches N] [--only gauntlet|swiss] [--local]

With `--local`, the same matches are played in this process, with no sandbox and nothing stored.
"""

import argparse
import hashlib
import random
import sqlite3
import time
from contextlib import closing
from statistics import fmean, median

from cardhall import gauntlet
from cardhall.bots import house_bots
from cardhall.bots.match import BotMatch
from cardhall.rules import get_game
from tests.support.clients import Api
from tests.support.hosting import host_on_server
from tests.support.servers import Server
from tournaments.formats import Record, swiss
from tournaments.formats.records import count_bye, count_match
from tournaments.formats.tie_breaks import ranking

from . import rig, students
from .rig import Json, report
from .students import Bot

SEEDS = [hashlib.sha256(word).hexdigest() for word in (b"first", b"second")]
SWISS = {"format": "swiss", "rounds": 6, "matches_per_pairing": 4}


def on_server(server: Server, bots: list[Api], terms: Json) -> dict[str, Json]:
    """The standings by bot. A person plays meanwhile, to show whether the class holds anyone up."""
    teacher, person = server.person("teacher"), server.person("person")
    course = teacher.ok("POST", "/tournaments", {"name": "Course", "private": True, "hosted_only": True, **terms})
    path = f"/tournaments/{course['id']}"
    for bot in bots:
        bot.ok("POST", f"{path}/entries", {"bot": "me", "entry_code": course["entry_code"]})
    forecast, size, watch = teacher.ok("GET", path)["forecast"], _database_bytes(server), rig.Stopwatch()
    idle, busy = [_move_ms(person) for _ in range(20)], []
    course = teacher.ok("POST", f"{path}/start")
    while course["status"] in ("open", "running"):
        busy.append(_move_ms(person))
        time.sleep(2)
        course = teacher.ok("GET", path)
    work, matches = watch.stop(0), course["progress"]["done"]
    if course["status"] != "finished" or any(bot.all(f"/bots/{bot.name}/incidents") for bot in bots):
        raise RuntimeError(f"The course was not played in full, or a bot made mistakes. {course['note']}")
    report(
        f"{terms['format']}: seconds for {matches:,} matches, and CPU", f"{work.seconds:,.0f}, {work.cpu_seconds:,.0f}"
    )
    report("  bytes a match", f"{(_database_bytes(server) - size) / matches:,.0f}")
    report("  the forecast's seconds, and bytes a match", f"{forecast['seconds']:,}, {forecast['bytes'] // matches:,}")
    report(
        "  a person's move in ms: median before, median and p95 during",
        f"{median(idle):.0f}, {median(busy):.0f}, {rig.percentile(busy, 95):.0f}",
    )
    return {row["player"]: row for row in teacher.all(f"{path}/standings")}


def local_gauntlet(bots: dict[str, Bot], seed: str, options: Json) -> dict[str, Json]:
    opponents = [house_bots("uno")[name].choose for name in gauntlet.default_opponents("uno")]
    plan, marks = gauntlet.Gauntlet(seed, len(opponents), gauntlet.default_matches(len(opponents))), []
    for bot in bots.values():
        points = {}
        for index in range(len(plan)):
            fixture = plan.fixture(index)
            seated = [bot if seat == fixture.seat else opponents[fixture.opponent] for seat in (0, 1)]
            points[index] = fixture.points(_play(seated, fixture.seed, options))
        marks.append(plan.mark(points))
    names = list(bots)
    return {
        name: {"rank": rank, "share": mark.total.share._asdict(), "too_close": [names[other] for other in close]}
        for name, mark, rank, close in zip(names, marks, gauntlet.ranks(marks), gauntlet.too_close(marks), strict=True)
    }


def local_swiss(bots: dict[str, Bot], seed: str, options: Json) -> dict[str, Json]:
    names, rng, records = list(bots), random.Random(seed), [Record() for _ in bots]
    setup = swiss.SwissFormat(len(bots), 2, SWISS["matches_per_pairing"], SWISS["rounds"])
    for number in range(SWISS["rounds"]):
        for planned in setup.next_stage(records, number, set()):
            if len(planned.seats) == 1:
                count_bye(records[planned.seats[0]], setup.matches_per_pairing)
            else:
                ranks = _play([bots[names[each]] for each in planned.seats], rng.randbytes(32), options)
                count_match(records, planned.seats, ranks)
    order = ranking(setup.tie_breaks(records), records)
    return {names[each]: {"rank": rank, "share": None} for rank, each in enumerate(order, 1)}


def _play(seated: list[Bot], seed: bytes, options: Json) -> list[int]:
    table = BotMatch(get_game("uno"), 2, seed, options, gauntlet.SHARED_DEAL)
    while not table.referee.over:
        seat = table.next_to_ask()
        if action := seated[seat](table.turn(seat)):
            table.move(seat, action)
    return table.referee.result.ranks


def compare(what: str, first: dict[str, Json], second: dict[str, Json]) -> None:
    moved = [abs(row["rank"] - second[name]["rank"]) for name, row in first.items()]
    quarters = [{name: (row["rank"] - 1) * 4 // len(run) for name, row in run.items()} for run in (first, second)]
    copies = [[row["rank"] for name, row in run.items() if name.startswith("copy")] for run in (first, second)]
    report(f"{what}: places moved between the runs, mean and most", f"{fmean(moved):.1f}, {max(moved)}")
    report(
        "  stayed in their quarter of the class",
        f"{fmean(quarters[0][name] == quarters[1][name] for name in first):.0%}",
    )
    report("  places that the copies of one program span", ", ".join(str(max(each) - min(each)) for each in copies))
    if shares := [(row["share"], second[name]["share"]) for name, row in first.items() if row["share"]]:
        values = [one["value"] for one, _ in shares]
        report("  the class's shares", f"{min(values):.1%} to {max(values):.1%}")
        report("  a share's mean change", f"{fmean(abs(one['value'] - two['value']) for one, two in shares):.1%}")
        report("  a share's mean margin", f"±{fmean(one['high'] - one['low'] for one, _ in shares) / 2:.1%}")
        apart = [
            (one, two)
            for one in first
            for two in first
            if first[one]["rank"] < first[two]["rank"] and two not in first[one]["too_close"]
        ]
        swapped = sum(second[one]["rank"] > second[two]["rank"] for one, two in apart)
        report("  pairs told apart, and those of them that then swapped", f"{len(apart)}, {swapped}")


def _move_ms(person: Api) -> float:
    match = person.new_match("me", "house:eager", game="uno", clock=None)
    began = time.perf_counter()
    person.post(f"/matches/{match['id']}/moves", json=rig.next_move(match)).raise_for_status()
    took = time.perf_counter() - began
    person.ok("POST", f"/matches/{match['id']}/resign")
    return took * 1000


def _database_bytes(server: Server) -> int:
    with closing(sqlite3.connect(f"{server.env['CARDHALL_DATA']}/cardhall.sqlite3")) as db:
        return db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--bots", type=int, default=30)
    parser.add_argument("--target", type=int, default=500)
    parser.add_argument("--matches", type=int, help="Against each opponent, on a server.")
    parser.add_argument("--only", choices=["gauntlet", "swiss"])
    parser.add_argument("--local", action="store_true")
    given = parser.parse_args()
    programs, game = students.programs(given.bots), {"game": "uno", "options": {"target_score": given.target}}
    print(f"{given.bots} rule-based bots, in UNO to {given.target} points")
    runs = {
        "swiss": [SWISS, SWISS],
        "gauntlet": [{"format": "gauntlet", "seed": seed, "matches_per_pairing": given.matches} for seed in SEEDS],
    }
    runs = {name: both for name, both in runs.items() if given.only in (None, name)}
    if given.local:
        loaded = {name: students.load(code) for name, code in programs.items()}
        for name in runs:
            play = local_swiss if name == "swiss" else local_gauntlet
            compare(name, *(play(loaded, seed, game["options"]) for seed in SEEDS))
        return
    with rig.cardhall(None) as server:
        bots = [host_on_server(server.person("student"), name, code, ladder=False) for name, code in programs.items()]
        for name, both in runs.items():
            compare(name, *(on_server(server, bots, game | terms) for terms in both))


if __name__ == "__main__":
    main()
