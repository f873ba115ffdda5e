"""The launcher's child processes. They are forked once the libraries are loaded, which saves time and memory."""

import ctypes
import gc
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from multiprocessing.process import BaseProcess

_STOP_SECONDS = 4
_SETTLED_SECONDS = 10
_PR_SET_PDEATHSIG, _PR_SET_NAME = 1, 15
_LINUX = sys.platform == "linux"  # elsewhere the system's own libraries are not safe across a fork

# None of these reads the settings, which differ from child to child.
_LIBRARIES = (
    "cardhall.bots",
    "celery.app.amqp",
    "celery.apps.worker",
    "celery.bin.celery",
    "celery.concurrency.prefork",
    "celery.worker.consumer",
    "django.contrib.admin",
    "django.contrib.postgres.fields",
    "django.core.management",
    "django.db.migrations",
    "httpx",
    "redis",
    "prometheus_client",
)


def preload() -> None:
    for name in _LIBRARIES if _LINUX else ():
        import_module(name)
    gc.freeze()  # or each child's collector would write to the shared pages, and so copy them


def _live(name: str, job: Callable[[], None]) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A terminal sends these to us all. The launcher alone answers them, and stops the rest.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    if _LINUX:
        libc = ctypes.CDLL(None)
        libc.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        libc.prctl(_PR_SET_NAME, f"cardhall {name}".encode())
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    job()


class Child:
    """On Linux, `ps -o comm` and `top` show it as `cardhall NAME`, cut to 15 letters."""

    def __init__(self, name: str, job: Callable[[], None]) -> None:
        self.name, self._job = name, job
        self.process: BaseProcess | None = None
        self._started, self._early_deaths = 0.0, 0

    @property
    def status(self) -> int | None:
        return self.process.exitcode if self.process else None

    def start(self) -> None:
        context = multiprocessing.get_context("fork") if _LINUX else multiprocessing.get_context("spawn")
        process = context.Process(target=_live, args=(self.name, self._job), name=self.name)
        # Held back, or a child that still had the launcher's handler would swallow it.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        process.start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        self.process, self._started = process, time.monotonic()

    def revive(self) -> None:
        if (status := self.status) is None:
            return
        self._early_deaths = self._early_deaths + 1 if time.monotonic() - self._started < _SETTLED_SECONDS else 0
        if self._early_deaths >= 3:
            raise SystemExit(f"The {self.name} process keeps stopping (status {status}). The reason is above.")
        print(f"The {self.name} process stopped (status {status}). Starting it again.", file=sys.stderr, flush=True)
        self.start()


def stop(children: Sequence[Child]) -> None:
    processes = [child.process for child in children if child.process]
    for process in processes:
        process.terminate()
    until = time.monotonic() + _STOP_SECONDS
    for process in processes:
        while process.exitcode is None and time.monotonic() < until:
            time.sleep(0.01)
        process.kill()
        process.join()
