"""Hosted bots beside kaggle-environments, and the workers' memory: `python -m benchmarks.hosted [MATCHES]`."""

import subprocess
import sys
import time
import venv
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from statistics import median

from tests.support.hosting import host_on_server
from tests.support.servers import ROOT, Server, unique

from . import rig
from .rig import Ratio, report

MATCHES = 20
ROUNDS = 3
TARGET = 3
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


@contextmanager
def kaggle() -> Iterator[Callable[[], float]]:
    """Gives a function that measures its steps a second. It is installed in an environment of its own."""
    with rig.scratch() as folder:
        venv.create(folder, with_pip=True)
        python = str(folder / "bin" / "python")
        for packages in PEER:
            subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True, capture_output=True)
        yield lambda: float(subprocess.check_output([python, "-c", PEER_RUN], stderr=subprocess.DEVNULL).split()[-1])


class Pair:
    """Two hosted bots of different owners, so that their matches are rated."""

    def __init__(self, server: Server) -> None:
        self._server, self._owners = server, [server.person(), server.person()]
        self._bots = [host_on_server(owner, unique("bot"), TACTICIAN) for owner in self._owners]

    def play(self, matches: int) -> tuple[float, float]:
        """A tournament's moves a second until its last rating is in, and the most memory that the workers took."""
        host, workers = self._owners[0], [self._server.child(role) for role in ("hosted", "bulk_hosted")]
        terms = {"name": "Bench", "game": "uno-flip", "format": "round_robin", "matches_per_pairing": matches}
        path = f"/tournaments/{host.ok('POST', '/tournaments', terms)['id']}"
        for owner, bot in zip(self._owners, self._bots, strict=True):
            owner.ok("POST", f"{path}/entries", {"bot": bot.name})
        tournament, peak, until = host.ok("POST", f"{path}/start"), 0.0, time.monotonic() + MOST_SECONDS
        while tournament["status"] != "finished":
            if time.monotonic() > until:
                raise TimeoutError("The tournament did not finish.")
            time.sleep(0.5)
            peak, tournament = max(peak, sum(map(rig.memory_mb, workers))), host.ok("GET", path)
        played = host.all("/matches", tournament=tournament["id"], limit=200)
        mistakes = [each for bot in self._bots for each in bot.all(f"/bots/{bot.name}/incidents")]
        if [match["rated"] for match in played] != [True] * matches or mistakes:
            raise RuntimeError(f"The tournament was not played and rated in full. {mistakes[:1]}")
        took = datetime.fromisoformat(tournament["ended_at"]) - datetime.fromisoformat(tournament["started_at"])
        return sum(match["seq"] - 1 for match in played) / took.total_seconds(), peak


def main(matches: int = MATCHES) -> None:
    print("Two hosted bots with the tactician's code, in UNO Flip")
    with kaggle() as peer_rate:
        for set_up, server in rig.both_set_ups():
            pair = Pair(server)
            rounds = [(peer_rate(), *pair.play(matches)) for _ in range(ROUNDS)]
            theirs, ours, peaks = zip(*rounds, strict=True)
            ratio, (_, large) = Ratio(ours, theirs), pair.play(10 * matches)
            report("kaggle-environments, steps of rps a second", f"{median(theirs):,.0f}")
            figure = f"{median(ours):,.0f} = {ratio} (target {TARGET}x)"
            report(f"stored, rated moves a second, on {set_up}", figure, ratio.median >= TARGET)
            what = f"  the hosted workers' PSS: in {matches} matches, in {10 * matches} more"
            report(what, f"{max(peaks):.0f}, {large:.0f} MB (target flat)", large < 1.1 * max(peaks))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
