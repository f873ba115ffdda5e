"""The launcher's child processes. They are forked once the project is loaded, which saves time and memory."""

import ctypes
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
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


class Child:
    """On Linux, `ps -o comm` and `top` show it as `cardhall NAME`, cut to 15 letters."""

    def __init__(self, name: str, job: Callable[[], None], alive: Path | None = None) -> None:
        """A child that stops touching its `alive` file has hung."""
        self.name, self._job, self._alive = name, job, alive
        self.process: BaseProcess | None = None
        self._started, self._early_deaths = 0.0, 0
        self._touched_at, self._checks_left = 0, 0

    @property
    def status(self) -> int | None:
        return self.process.exitcode if self.process else None

    def start(self) -> None:
        context = multiprocessing.get_context("fork") if LINUX else multiprocessing.get_context("spawn")
        process = context.Process(target=_run_child, args=(self.name, self._job, os.getpid()), name=self.name)
        self._touched_at, self._checks_left = self._last_touch(), round(_START_SECONDS / CHECK_SECONDS)
        # Blocked across the fork, or a child that still had the launcher's handler would swallow it.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        process.start()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
        self.process, self._started = process, time.monotonic()

    def restart_if_needed(self) -> None:
        """Call it every CHECK_SECONDS."""
        if self.process and self.status is None and self._has_hung():
            print(f"The {self.name} process has hung. Killing it.", file=sys.stderr, flush=True)
            self.process.kill()
            self._checks_left = round(_START_SECONDS / CHECK_SECONDS)
        if (status := self.status) is None:
            return
        self._early_deaths = self._early_deaths + 1 if time.monotonic() - self._started < _SETTLED_SECONDS else 0
        if self._early_deaths >= 3:
            raise SystemExit(f"The {self.name} process keeps stopping (status {status}). The reason is above.")
        print(f"The {self.name} process stopped (status {status}). Starting it again.", file=sys.stderr, flush=True)
        self.start()

    def _has_hung(self) -> bool:
        """Counts checks rather than seconds, so that a laptop's sleep or Ctrl-Z is not taken for a hang."""
        if (touched_at := self._last_touch()) != self._touched_at:
            self._touched_at, self._checks_left = touched_at, round(_HUNG_SECONDS / CHECK_SECONDS)
        self._checks_left -= 1
        return self._alive is not None and self._checks_left < 0

    def _last_touch(self) -> int:
        try:
            return self._alive.stat().st_mtime_ns if self._alive else 0
        except FileNotFoundError:
            return 0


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
