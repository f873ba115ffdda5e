"""What each shortcut on a move's path gains: `python -m benchmarks.shortcuts`. One that gains under 1.2x should go.

Two web processes share a database, and one of them runs without the shortcut. They take the load in turns.
"""

import gc
from functools import partial

from . import moves, rig
from .rig import Ratio, report

LEAST_GAIN = 1.2
ROUNDS, SECONDS = 5, 2

WEB = """
import os
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
from django.conf import settings
from config import web
{change}
web.main()
"""
SHORTCUTS = {
    "keeping the matches just saved, on /play": (
        "web._load(); from games.storage import recent; recent.MOST_MATCHES = 0",
        moves.in_batches,
        moves.MANY,
    ),
    "skipping the browser's middleware, one move a request": (
        "settings.MIDDLEWARE.remove('runtime.keyed_moves.KeyedMoveMiddleware')",
        moves.singly,
        moves.FEW,
    ),
}


def main() -> None:
    gc.set_threshold(100_000)  # the load shares the server's cores
    print("Moves a second with a shortcut, as a multiple of those without it")
    with rig.postgres() as cluster:
        for name, (change, load, matches) in SHORTCUTS.items():
            with rig.cardhall(cluster) as server, rig.web_process(server, "-c", WEB.format(change=change)) as other:
                run = partial(moves.ours, load, matches, SECONDS, server)
                rounds = [[run(port).rate for port in (server.port, other)] for _ in range(ROUNDS)]
            gain = Ratio(*zip(*rounds, strict=True))
            report(name, str(gain), gain.median >= LEAST_GAIN)


if __name__ == "__main__":
    main()
