"""The Celery processes, by role: `python -m config.worker ROLE`. Any role can run any number of times, anywhere."""

import argparse
import gc
import os
import secrets
import signal
import time
import warnings
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import django
from billiard import active_children
from celery import bootsteps, signals
from celery.worker import state
from django.conf import settings

from common.database import pool
from runtime.roles import ALLOCATIONS_A_COLLECTION, PROCESSES, ROLES, SCHEDULER, Role
from runtime.supervisor import end_with_parent

from .celery import app

_LAST_CALLS_SECONDS = 1
_ALIVE_SECONDS = 2
_THREAD_POOL_CONNECTIONS = 4

_forked = False


def _exit_now(*_: object, **__: object) -> None:
    """Every task is safe to cut short and run again, so Celery's slow warm shutdown is not needed."""
    children = active_children()
    for child in children:
        if child.pid:
            os.kill(child.pid, signal.SIGKILL)
            child.join()
    until = time.monotonic() + _LAST_CALLS_SECONDS  # a webhook's lost call would be slow to be made again
    while state.active_requests and not children and time.monotonic() < until:
        time.sleep(0.01)
    os._exit(0)


def _exit_on_signals(hang_up: Any, /, **_: object) -> None:
    signal.signal(signal.SIGTERM, _exit_now)
    signal.signal(signal.SIGINT, _exit_now)
    signal.signal(signal.SIGHUP, hang_up)  # Celery would run the whole command again


def _tie_to(worker: int) -> None:
    global _forked
    if not _forked:  # a pool process, rather than something that a task starts
        _forked = True
        end_with_parent(worker, signal.SIGKILL)


def _settle(role: Role, **_: object) -> None:
    """Once the apps are loaded, which at low priority on a busy machine could take minutes."""
    os.nice(role.nice)
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)


def _alive_step(path: Path) -> type[bootsteps.StartStopStep]:
    class Alive(bootsteps.StartStopStep):
        """A consumer's steps run only while it has the broker."""

        _timer: Any = None

        def start(self, parent: Any) -> None:
            self._timer = parent.timer.call_repeatedly(_ALIVE_SECONDS, path.touch)

        def stop(self, parent: Any) -> None:
            if self._timer:
                self._timer.cancel()

    Alive.requires = ("celery.worker.consumer.tasks:Tasks",)
    return Alive


def work(role: str, more: Sequence[str] = (), alive: Path | None = None) -> None:
    if role == SCHEDULER:
        _run_scheduler(alive)
    else:
        _run_worker(ROLES[role], more, alive)


def _run_scheduler(alive: Path | None) -> None:
    _exit_on_signals(signal.getsignal(signal.SIGHUP))
    if alive:
        signals.after_task_publish.connect(lambda **_: alive.touch(), weak=False)
    django.setup(set_prefix=False)
    from runtime.scheduler import Scheduler  # needs the models

    Scheduler(app).run()


def _run_worker(role: Role, more: Sequence[str], alive: Path | None) -> None:
    signals.worker_init.connect(partial(_settle, role), weak=False)
    signals.worker_ready.connect(partial(_exit_on_signals, signal.getsignal(signal.SIGHUP)), weak=False)
    signals.worker_shutting_down.connect(_exit_now)  # for a signal that comes before the worker is ready
    if role.pool == "threads":
        pool.use(_THREAD_POOL_CONNECTIONS, on_demand=True)
    # Celery's worry about root is pickle, which we don't accept.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    # Celery ties a pool process to its parent only once it is up, so a stop during the start could leave one behind.
    os.register_at_fork(after_in_child=partial(_tie_to, os.getpid()))
    queues = list(role.queues)
    if role.own_queue:
        settings.WORKER_QUEUE = f"{queues[0]}.{secrets.token_hex(6)}"
        queues.append(settings.WORKER_QUEUE)
    if alive:
        app.steps["consumer"].add(_alive_step(alive))
    command = ["--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    options = ["--queues", ",".join(queues), "--pool", role.pool, "--concurrency", str(role.concurrency)]
    app.start([*command, *options, *more])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further arguments go to Celery.", allow_abbrev=False)
    parser.add_argument("role", choices=PROCESSES)
    parser.add_argument("--alive", type=Path, metavar="FILE", help="touch this every few seconds, for a health check")
    given, more = parser.parse_known_args()
    work(given.role, more, given.alive)


if __name__ == "__main__":
    main()
