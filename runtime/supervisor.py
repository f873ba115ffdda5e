"""The launcher's child processes. They are forked once the project is loaded, which saves time and memory."""

import ctypes
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

CHECK_SECONDS = 0.5
_STOP_SECONDS = 4
_SETTLED_SECONDS = 10
_START_SECONDS = 180
_HUNG_SECONDS = 30
_PR_SET_PDEATHSIG = 1
_PR_SET_NAME = 15
LINUX = sys.platform == "linux"  # elsewhere the system's own libraries are not safe across a fork


def end_with_parent(parent: int, number: signal.Signals) -> None:
    """Have Linux send this process a signal when `parent` ends. If that has happened already, send it now."""
    if LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, number)
    if os.getppid() != parent:
        os.kill(os.getpid(), number)


def _run_child(name: str, job: Callable[[], None], launcher: int) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A terminal sends these to the whole process group. Only the launcher acts on them, by stopping its children.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    end_with_parent(launcher, signal.SIGTERM)
    if LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_NAME, f"cardhall {name}".encode())
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    job()


def start(name: str, job: Callable[[], None]) -> BaseProcess:
    """On Linux, `ps -o comm` and `top` show it as `cardhall NAME`, cut to 15 letters."""
    context = multiprocessing.get_context("fork") if LINUX else multiprocessing.get_context("spawn")
    process = context.Process(target=_run_child, args=(name, job, os.getpid()), name=name)
    # Blocked across the fork, or a child that still had the launcher's handler would swallow it.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    process.start()
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
    return process


def keep_running(name: str, job: Callable[[], None], alive: Path) -> Iterator[BaseProcess]:
    """Starts a child, and another whenever it dies or hangs. Call `next` every CHECK_SECONDS, for the present one."""
    early_deaths = 0
    while True:
        started = time.monotonic()
        process = start(name, job)
        yield from _watch(process, alive)
        early_deaths = early_deaths + 1 if time.monotonic() - started < _SETTLED_SECONDS else 0
        status = process.exitcode
        if early_deaths >= 3:
            raise SystemExit(f"The {name} process keeps stopping (status {status}). The reason is above.")
        print(f"The {name} process stopped (status {status}). Starting it again.", file=sys.stderr, flush=True)


def _watch(process: BaseProcess, alive: Path) -> Iterator[BaseProcess]:
    """Until it has ended. A child that stops touching its `alive` file has hung, and is killed.

    This counts checks rather than seconds, so that a laptop's sleep or Ctrl-Z is not taken for a hang.
    """
    touched_at, checks_left = _last_touch(alive), _START_SECONDS // CHECK_SECONDS
    while process.exitcode is None:
        if (touch := _last_touch(alive)) != touched_at:
            touched_at, checks_left = touch, _HUNG_SECONDS // CHECK_SECONDS
        checks_left -= 1
        if checks_left == 0:
            print(f"The {process.name} process has hung. Killing it.", file=sys.stderr, flush=True)
            process.kill()
        yield process


def _last_touch(alive: Path) -> int:
    return alive.stat().st_mtime_ns if alive.exists() else 0


def stop(processes: Sequence[BaseProcess]) -> None:
    for process in processes:
        process.terminate()
    until = time.monotonic() + _STOP_SECONDS
    for process in processes:
        while process.exitcode is None and time.monotonic() < until:
            time.sleep(0.01)
        process.kill()
        process.join()
