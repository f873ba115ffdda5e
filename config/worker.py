"""The Celery processes, by role: `python -m config.worker ROLE`. Any role can run any number of times, anywhere."""

import argparse
import os
import warnings

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
_WORKER = ["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]

ROLES = {
    # Clocks, tournaments, ratings, and house moves that someone is waiting for.
    "main": [*_WORKER, "--queues", "celery,house", "--concurrency", "2"],
    # Matches between house bots.
    "bulk": [*_WORKER, "--queues", "bulk", "--concurrency", str(min(_CORES, 4))],
    "webhooks": [*_WORKER, "--queues", "webhooks", "--pool", "threads", "--concurrency", "64"],
    "beat": ["--quiet", "beat"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further arguments go to Celery.")
    parser.add_argument("role", choices=ROLES)
    given, more = parser.parse_known_args()
    if given.role == "bulk":
        os.nice(10)
    if given.role == "webhooks":
        os.environ.setdefault("CARDHALL_DATABASE_POOL", "4")
    # Celery's worry about root is pickle, which we don't accept.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")

    from .celery import app

    app.start([*ROLES[given.role], *more])


if __name__ == "__main__":
    main()
