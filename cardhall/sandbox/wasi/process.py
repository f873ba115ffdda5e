"""A running program. It has a thread of its own, which waits inside its read of standard input between turns."""

import codecs
import reprlib
import threading
import time
import weakref
from typing import NoReturn

import wasmtime
from wasmtime import Func, Memory, Module, WasmtimeError

from .. import limits, threads
from ..errors import SandboxUnavailable
from ..instance import Meter, Trap, out_of_fuel, too_long
from . import linking
from .calls import System
from .files import STDERR, Folder
from .memory import GuestMemory

_LAST_WORDS_CHARS = 1500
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
        self.meter, self.input, self._output = Meter(), bytearray(), bytearray()
        self._module, self._system = module, System(self, folder, seed)
        self._memory: Memory | None = None
        self._decode, self._last_words = codecs.getincrementaldecoder("utf-8")("replace").decode, ""
        self._used_when_empty, self._seconds = 0, 0.0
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
        self._used_when_empty, seconds = self.fuel_used() + fuel, self._seconds
        self.meter.store.set_fuel(fuel)
        self.input += message
        self._output, self._last_words = bytearray(), ""
        self._may_run.release()
        self._has_paused.acquire()
        threads.helpers.seconds += self._seconds - seconds
        if self._ending is None:
            return bytes(self._output)
        if isinstance(self._ending, Trap) and not self._ending.out_of_fuel and self._last_words.strip():
            self.meter.take_printed()
            raise Trap(f"{self._last_words.strip()}\n{self._ending}", self._ending.summary)
        raise self._ending

    def stop(self) -> None:
        self._ending = self._ending or _Stop()
        if self._may_run.locked():
            self._may_run.release()
        if self._thread is not threading.current_thread():
            self._thread.join()
            self.meter.store.close()

    def _run(self) -> None:
        store, linking.running.enter = self.meter.store, self._enter
        try:
            self._resume()
            exports = linking.linker_for(store.engine).instantiate(store, self._module).exports(store)
            memory, start = exports["memory"], exports["_start"]
            assert isinstance(memory, Memory)
            assert isinstance(start, Func)
            self._memory = memory
            start(store)
            self.exit(0)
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

    def _end(self, ending: Trap) -> NoReturn:
        self._ending = ending
        raise _Stop

    def _enter(self) -> System:
        if self._ending:
            raise _Stop
        self.charge(limits.FUEL_PER_HOST_CALL)
        store, memory = self.meter.store, self._memory
        if memory and (size := memory.data_len(store)) != self._system.memory.size:
            self._system.memory = GuestMemory(memoryview(memory.get_buffer_ptr(store, size)).cast("B"))
        return self._system

    @property
    def answered(self) -> bool:
        return b"\n" in self._output

    def wait_for_next(self) -> None:
        self._pause()
        self._resume()

    def write(self, fd: int, data: bytes) -> None:
        if fd == STDERR:
            self.meter.print(text := self._decode(data))
            self._last_words = (self._last_words + text)[-_LAST_WORDS_CHARS:]
        elif len(self._output) + len(data) > limits.ANSWER_BYTES:
            self._end(too_long())
        else:
            self._output += data

    def charge(self, fuel: int) -> None:
        if not self.meter.charge(fuel):
            self._end(out_of_fuel())

    def fuel_used(self) -> int:
        return self._used_when_empty - self.meter.store.get_fuel()

    def exit(self, status: int) -> NoReturn:
        reason = f"It exited with status {status}. A bot must go on reading turns until its input ends."
        self._end(Trap(reason, "it exited"))
