"""The Celery processes, by role: `python -m config.worker ROLE`. Any role can run any number of times, anywhere."""

import argparse
import os
import signal
import time
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from billiard import active_children
from celery import bootsteps, signals
from celery.worker import state
from django.utils.module_loading import import_string

from .orphans import end_with_parent
from .roles import PROCESSES, ROLES, SCHEDULER

_LAST_CALLS_SECONDS = 1
_ALIVE_SECONDS = 2
_THREAD_POOL_CONNECTIONS = "4"

_forked = False


def _celery_arguments(name: str) -> list[str]:
    if name == SCHEDULER:
        return ["--quiet", "beat"]
    role = ROLES[name]
    return [
        *("--quiet", "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"),
        *("--queues", ",".join(role.queues), "--pool", role.pool, "--concurrency", str(role.concurrency)),
    ]


def _exit_now(*_: object) -> None:
    """Every task is safe to cut short and run again, so Celery's slow, noisy warm shutdown is not needed."""
    if pool := [child.pid for child in active_children() if child.pid]:
        for pid in pool:
            with suppress(OSError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
    else:
        until = time.monotonic() + _LAST_CALLS_SECONDS  # a webhook's lost call would be slow to be made again
        while state.active_requests and time.monotonic() < until:
            time.sleep(0.01)
    os._exit(0)


def _exit_on_signals(*_: object, **__: object) -> None:
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, _exit_now)


def _tie_to(worker: int) -> None:
    global _forked
    if not _forked:  # a pool process, rather than something that a task starts
        _forked = True
        end_with_parent(worker, signal.SIGKILL)


def _take_over_signals(instance: Any, **_: object) -> None:
    instance.install_platform_tweaks = _exit_on_signals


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
    if role in ROLES:
        # Only once the apps are loaded, which at low priority on a busy machine could take minutes.
        signals.worker_init.connect(lambda **_: os.nice(ROLES[role].nice), weak=False)
        if ROLES[role].pool == "threads":
            os.environ.setdefault("CARDHALL_DATABASE_POOL", _THREAD_POOL_CONNECTIONS)
    # Celery's worry about root is pickle, which we don't accept.
    warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    signals.celeryd_init.connect(_take_over_signals)
    signals.beat_init.connect(_exit_on_signals)

    # Celery ties a pool process to its parent only once it is up, so a stop during the start could leave one behind.
    os.register_at_fork(after_in_child=partial(_tie_to, os.getpid()))

    app = import_string("config.celery.app")

    if alive and role == SCHEDULER:
        signals.after_task_publish.connect(lambda **_: alive.touch(), weak=False)
    elif alive:
        app.steps["consumer"].add(_alive_step(alive))
    app.start([*_celery_arguments(role), *more])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further arguments go to Celery.", allow_abbrev=False)
    parser.add_argument("role", choices=PROCESSES)
    parser.add_argument("--alive", type=Path, metavar="FILE", help="touch this every few seconds, for a health check")
    given, more = parser.parse_known_args()
    work(given.role, more, given.alive)
