"""A running program. It has a thread of its own, which waits inside its read of standard input between turns."""

import reprlib
import threading
import time
import weakref
from collections.abc import Sequence

import wasmtime
from wasmtime import Func, Memory, Module, WasmtimeError

from .. import limits, threads
from ..errors import SandboxUnavailable
from ..instance import Meter, Trap
from . import linking
from .calls import System
from .files import Folder
from .memory import GuestMemory

_ONE_LINE = "Standard output is for one answer a turn. Print prompts and everything else to standard error."


class WasiInstance:
    """The thread doesn't refer to this object, so dropping it ends the thread too."""

    def __init__(self, module: Module, folder: Folder, seed: str) -> None:
        self._process = _Process(module, folder, seed)
        self.meter, self._stop = self._process.meter, weakref.finalize(self, self._process.stop)

    def answer(self, turn: bytes, fuel: int) -> str:
        return _one_line(self._process.play(turn + b"\n", fuel).decode("utf-8-sig", "replace"))

    def close(self) -> None:
        self._stop()


def _one_line(output: str) -> str:
    line, line_end, more = output.partition("\n")
    if not output:
        raise Trap(
            "It read past its turn without answering. Read one line, print one line, and then flush standard output.",
            "no answer",
        )
    if not line_end:
        raise Trap(
            f"It printed {reprlib.repr(output)} with no line end, and then read past its turn. "
            f"End the answer's line, and flush it. {_ONE_LINE}",
            "no line end",
        )
    if more:
        raise Trap(f"It printed more than an answer: {output[:200]!r}. {_ONE_LINE}", "more than an answer")
    return line


class _Stop(Exception):
    """It unwinds the program from inside a WASI function."""


class _Process:
    """Only one of the two threads runs at a time: the one that asks, or the program's."""

    def __init__(self, module: Module, folder: Folder, seed: str) -> None:
        self._module, self.meter, self._seconds = module, Meter(), 0.0
        self._system = System(self.meter, folder, seed, self._wait_for_next_turn)
        self._memory: Memory | None = None
        self._ending: BaseException | None = None
        self._may_run, self._has_paused = threading.Lock(), threading.Lock()
        self._may_run.acquire()
        self._has_paused.acquire()
        threads.enlarge_stacks()
        self._thread = threading.Thread(target=self._run, name="sandbox-program", daemon=True)
        try:
            self._thread.start()
        except RuntimeError as error:
            raise SandboxUnavailable(f"The system gave the program no thread: {error}") from error

    def play(self, message: bytes, fuel: int) -> bytes:
        """All that it writes to standard output until it waits for more input."""
        system, seconds = self._system, self._seconds
        system.start_turn(message, fuel)
        self._may_run.release()
        self._has_paused.acquire()
        threads.helpers.seconds += self._seconds - seconds
        if self._ending is None:
            return bytes(system.output)
        if isinstance(self._ending, Trap) and not self._ending.out_of_fuel and system.last_words.strip():
            self.meter.take_printed()
            raise Trap(f"{system.last_words.strip()}\n{self._ending}", self._ending.summary)
        raise self._ending

    def stop(self) -> None:
        self._ending = self._ending or _Stop()
        if self._may_run.locked():
            self._may_run.release()
        if self._thread is not threading.current_thread():
            self._thread.join()
            self.meter.store.close()

    def _run(self) -> None:
        store = self.meter.store
        linking.running.set(self._call)
        try:
            self._resume()
            exports = linking.linker_for(store.engine).instantiate(store, self._module).exports(store)
            memory, start = exports["memory"], exports["_start"]
            assert isinstance(memory, Memory)
            assert isinstance(start, Func)
            self._memory = memory
            start(store)
            self._system.proc_exit(0)
        except (_Stop, wasmtime.Trap, WasmtimeError) as error:
            self._ending = self._ending or self.meter.explain(str(error), self._watched)
        except BaseException as error:
            self._ending = error
        finally:
            self._pause()

    def _resume(self) -> None:
        self._may_run.acquire()
        self._watched = self.meter.watchdog.begin(self.meter.store)
        if self._ending:
            raise _Stop

    def _pause(self) -> None:
        self.meter.watchdog.end(self._watched)
        self._seconds = time.thread_time()
        if self._has_paused.locked():
            self._has_paused.release()

    def _wait_for_next_turn(self) -> None:
        self._pause()
        self._resume()

    def _call(self, name: str, arguments: Sequence[int]) -> int:
        if self._ending:
            raise _Stop
        store, memory, system = self.meter.store, self._memory, self._system
        if memory and (size := memory.data_len(store)) != system.memory.size:
            system.memory = GuestMemory(memoryview(memory.get_buffer_ptr(store, size)).cast("B"))
        try:
            system.charge(limits.FUEL_PER_HOST_CALL)
            return linking.call(system, name, arguments)
        except Trap as trap:
            self._ending = trap  # wasmtime would pass it out through a global, which all threads share
            raise _Stop from None
