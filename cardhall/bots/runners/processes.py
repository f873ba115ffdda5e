"""What the runners that start processes share: settings, the time limit, Ctrl-C, and the words for how one ended."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from multiprocessing import resource_tracker

from ..answers import Answer, Mistake
from ..turn import Turn

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
DEFAULT_MOVE_SECONDS = 30.0
# How long a process gets to end by itself, so that it can save what it has learnt.
EXIT_SECONDS = 5.0
# Where a clock runs, the server's default move comes first and our limit just after.
_GRACE_SECONDS = 0.5

SPAWN_LOCK = threading.Lock()


@dataclass(frozen=True)
class RunSettings:
    move_seconds: float | None = None
    """When a bot counts as hung. By default, when its clock runs out, or after 30 s with no clock."""
    threads: int = 1
    """How many turns it may be asked at once."""
    debuggable: bool = False
    """Whether a Python bot has standard input, for `breakpoint()`."""
    print_to_stderr: bool = True
    sandbox: bool = False
    """Whether Python runs in the sandbox. WebAssembly always does."""
    fuel: int | None = None
    """What a sandboxed bot may use in a turn, if not the usual."""
    told_match: str | None = None
    """What a sandboxed bot is told as `turn.match`, if not the match's own name."""


def time_limit(turn: Turn, move_seconds: float | None) -> float:
    """The seconds after which a bot counts as hung."""
    if turn.time_left is None:
        return move_seconds or DEFAULT_MOVE_SECONDS
    return min(turn.time_left + _GRACE_SECONDS, move_seconds or float("inf"))


def hung(seconds: float) -> Answer:
    detail = f"It gave no answer in {round(seconds, 1):g} s, so it was stopped."
    return Answer(mistake=Mistake("hung", "no answer in time", detail))


def crashed(status: int | None) -> Answer:
    ending = how_it_ended(status)
    return Answer(mistake=Mistake("crashed", f"its process {ending}", f"Its process {ending}."))


def how_it_ended(status: int | None) -> str:
    if status is not None and status < 0:
        with suppress(ValueError):
            return f"died of {signal.Signals(-status).name}"
    return f"ended with status {status}"


@contextmanager
def spawning() -> Iterator[None]:
    """Start a Python process undisturbed. A child that got Ctrl-C, or lost its parent, would print a traceback.

    The child's Ctrl-C stays blocked until it calls `ignore_ctrl_c`, and our own is handled after the block.
    """
    with SPAWN_LOCK, ExitStack() as afterwards:
        caught: list[int] = []
        afterwards.callback(lambda: signal.raise_signal(caught[0]) if caught else None)
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                handler = signal.signal(number, lambda number, _: caught.append(number))
                afterwards.callback(signal.signal, number, handler)
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # starting it later would unblock the signal
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            afterwards.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
        yield


def ignore_ctrl_c() -> None:
    """For a child process, which its parent stops."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
