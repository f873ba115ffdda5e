"""Stopping a turn that takes too much CPU time. Fuel counts instructions, and some instructions are very slow.

wasmtime stops every store whose deadline the engine's epoch has reached. So each turn's deadline is the second in
which it began, and the epoch moves only to reach a turn that must stop. Turns that began later are not touched.
"""

import sys
import threading
import time
from dataclasses import dataclass

from wasmtime import Engine, Store

from . import limits


@dataclass(eq=False, slots=True)
class WatchedTurn:
    deadline: int
    thread: int
    first_seen: float | None = None
    """The thread's CPU time at the watchdog's first look. Most turns end before it, and so cost no system call."""
    overran: bool = False


class Watchdog:
    def __init__(self, engine: Engine) -> None:
        self.engine, self._lock = engine, threading.Lock()
        self._epoch, self._second = 0, 1
        self._turns: set[WatchedTurn] = set()
        threading.Thread(target=self._watch, name="sandbox-watchdog", daemon=True).start()

    def begin(self, store: Store) -> WatchedTurn:
        """Call it on the thread that runs the store, and call `end` before that thread ends."""
        with self._lock:
            store.set_epoch_deadline(self._second - self._epoch)
            self._turns.add(turn := WatchedTurn(self._second, threading.get_ident()))
        return turn

    def end(self, turn: WatchedTurn) -> None:
        with self._lock:
            self._turns.discard(turn)

    def _watch(self) -> None:
        while True:
            time.sleep(1)
            with self._lock:
                self._second += 1
                for turn in self._turns:
                    seconds = _cpu_seconds_of(turn.thread)
                    turn.first_seen = turn.first_seen or seconds
                    turn.overran = seconds - turn.first_seen > limits.CPU_SECONDS_PER_ASK
                    while turn.overran and self._epoch < turn.deadline:
                        self.engine.increment_epoch()
                        self._epoch += 1


def _cpu_seconds_of(thread: int) -> float:
    """macOS and Windows can tell only the CPU time of the whole process."""
    if sys.platform == "linux":
        return time.clock_gettime(time.pthread_getcpuclockid(thread))
    return time.process_time()
