"""The hosted workers' memory as matches go by: `python -m benchmarks.hosted [MATCHES]`.

`benchmarks.speed` uses the same pair of bots, and kaggle-environments, to compare their speed.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from datetime import datetime

from tests.support.clients import Api
from tests.support.hosting import host_on_server
from tests.support.servers import CARDHALL, ROOT, Server, unique

from . import rig
from .rig import Stopwatch, Work, report

MATCHES = 20
MOST_SECONDS = 1200
# The file itself, so that each instance also pays to compile and import it.
TACTICIAN = (ROOT / "cardhall/bots/uno/tactician.py").read_text()

# Its other requirements, which are gigabytes, are for other games.
PEER = (["--no-deps", "kaggle-environments==1.33.2"], ["jsonschema", "numpy", "requests"])
PEER_RUN = """
import time
from kaggle_environments import make
began = time.perf_counter()
steps = sum(len(make("rps").run([lambda seen, config: 0, lambda seen, config: 1])) for _ in range(3))
print(steps / (time.perf_counter() - began))
"""


def kaggle() -> Work:
    python = rig.environment("kaggle", *PEER) / "bin" / "python"
    return Work(float(subprocess.check_output([python, "-c", PEER_RUN], stderr=subprocess.DEVNULL).split()[-1]), 1)


def hold(host: Api, path: str, meanwhile: Callable[[], object] = tuple) -> tuple[Work, list[rig.Json]]:
    """Start a tournament, and time it until its last result is in. Gives its matches too."""
    watch, until = Stopwatch(), time.monotonic() + MOST_SECONDS
    tournament = host.ok("POST", f"{path}/start")
    while tournament["status"] != "finished":
        if time.monotonic() > until:
            raise TimeoutError("The tournament did not finish.")
        time.sleep(0.5)
        meanwhile()
        tournament = host.ok("GET", path)
    cpu_seconds, played = watch.stop(0).cpu_seconds, host.all("/matches", tournament=tournament["id"], limit=200)
    took = datetime.fromisoformat(tournament["ended_at"]) - datetime.fromisoformat(tournament["started_at"])
    return Work(sum(match["seq"] - 1 for match in played), took.total_seconds(), cpu_seconds), played


class Pair:
    """Two hosted bots of different owners, so that their matches are rated."""

    def __init__(self, server: Server, code: str | bytes = TACTICIAN) -> None:
        self._owners = [server.person(), server.person()]
        self._bots = [host_on_server(owner, unique("bot"), code) for owner in self._owners]

    def play(self, matches: int, meanwhile: Callable[[], object] = tuple) -> Work:
        host = self._owners[0]
        terms = {"name": "Bench", "game": "uno-flip", "format": "round_robin", "matches_per_pairing": matches}
        path = f"/tournaments/{host.ok('POST', '/tournaments', terms)['id']}"
        for owner, bot in zip(self._owners, self._bots, strict=True):
            owner.ok("POST", f"{path}/entries", {"bot": bot.name})
        work, played = hold(host, path, meanwhile)
        mistakes = [each for bot in self._bots for each in bot.all(f"/bots/{bot.name}/incidents")]
        if [match["rated"] for match in played] != [True] * matches or mistakes:
            raise RuntimeError(f"The tournament was not played and rated in full. {mistakes[:1]}")
        return work


def rated_matches(server: Server) -> Work:
    pair = Pair(server)
    pair.play(2)  # so that the worker has loaded the runner
    return pair.play(MATCHES)


class Gauntlet:
    """One gauntlet, on a server and then by the command. Both play the same deals, and so make the same moves."""

    ENTRANTS, MATCHES, SEED = 2, 6, "01" * 32

    def __init__(self) -> None:
        self._codes = [f"{TACTICIAN}\n# {number}\n" for number in range(self.ENTRANTS)]
        self._moves = 0.0

    def on_server(self, server: Server) -> Work:
        Pair(server).play(2)  # so that the worker has loaded the runner
        teacher = server.person()
        bots = [host_on_server(teacher, unique("bot"), code).name for code in self._codes]
        terms = {"name": "Bench", "game": "uno-flip", "format": "gauntlet", "seed": self.SEED, "entrants": bots}
        made = teacher.ok("POST", "/tournaments", {**terms, "matches_per_pairing": self.MATCHES})
        work, _ = hold(teacher, f"/tournaments/{made['id']}")
        self._moves = work.moves
        return work

    def by_command(self) -> Work:
        with rig.scratch() as folder:
            files = [folder / f"bot{number}.py" for number in range(self.ENTRANTS)]
            for file, code in zip(files, self._codes, strict=True):
                file.write_text(code)
            terms = ["--game", "uno-flip", "--matches", str(self.MATCHES), "--seed", self.SEED, "--sandbox", "--json"]
            watch = Stopwatch()
            subprocess.run([*CARDHALL, "gauntlet", *files, *terms], check=True, capture_output=True)
            return watch.stop(self._moves)


def peak_memory(server: Server, pair: Pair, matches: int) -> float:
    workers, seen = [server.child("hosted"), *server.children("bulk_hosted")], []
    pair.play(matches, lambda: seen.append(sum(map(rig.memory_mb, workers))))
    return max(seen)


def main(matches: int = MATCHES) -> None:
    print(f"The hosted workers' PSS in {matches} matches of UNO Flip, and in {10 * matches} more")
    for set_up, server in rig.both_set_ups():
        pair = Pair(server)
        small, large = peak_memory(server, pair, matches), peak_memory(server, pair, 10 * matches)
        report(f"on {set_up}", f"{small:.0f}, {large:.0f} MB (target flat)", large < 1.1 * small)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
