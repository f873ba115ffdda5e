"""The process of a Python bot. `python_process.py` starts it.

Turns come over pipes, one for each thread, which leaves standard input and output to the bot and its debugger.
The first reply is empty if the bot loaded, or says why not. Then each request is `[seats to forget, turn message]`.
One more pipe asks for a hung turn to be stopped.
"""

import ctypes
import faulthandler
import multiprocessing
import os
import random
import signal
import sys
import threading
import traceback
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import orjson

from ..messages import MessageReader, write_answer
from .base import LoadError
from .function import FunctionRunner
from .processes import RunSettings, ignore_ctrl_c
from .python_file import load_choose

# Sent ahead of an answer: a person is at the debugger's prompt, so the time limit is off.
DEBUGGING = b"debugging"
_DEBUGGER_EVENTS = frozenset({"builtins.breakpoint", "builtins.input", "pdb.Pdb"})

_this_thread = threading.local()


def main(file: Path, settings: RunSettings, control: Connection, *pipes: Connection) -> None:
    _set_up_process(settings)
    _this_thread.pipe = pipes[0]
    try:
        bot = FunctionRunner(load_choose(file))
    except LoadError as problem:
        pipes[0].send_bytes(str(problem).encode(errors="replace"))
        return
    pipes[0].send_bytes(b"")
    threads = _Threads(bot, only_one=len(pipes) == 1)
    for pipe in pipes[1:]:
        threads.start(pipe)
    stopping = threading.Thread(target=threads.stop_hung, args=(control,), daemon=True)
    stopping.start()
    threads.answer_turns(pipes[0])
    stopping.join()  # this thread may have been replaced, and the others play on


def _set_up_process(settings: RunSettings) -> None:
    ignore_ctrl_c()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    multiprocessing.set_start_method(None, force=True)  # the platform's default, for a bot that has workers
    faulthandler.enable()
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, chain=True)  # shows where a hung bot is, and then ends it
        signal.signal(signal.SIGUSR2, lambda *_: sys.exit())
    if settings.print_to_stderr:
        os.dup2(2, 1)
    # Opened afresh, since the old stream still takes itself for the file or terminal that it was at the start.
    sys.stdout = open(1, "w", buffering=1, errors="replace", closefd=False)  # noqa: SIM115
    sys.stdout.buffer.raw.name = "<stdout>"  # type: ignore[attr-defined]
    if settings.debuggable:
        with suppress(OSError):
            sys.stdin = open(0, closefd=False)  # noqa: SIM115
        sys.addaudithook(_notice_debugger)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _notice_debugger(event: str, _: object) -> None:
    if event in _DEBUGGER_EVENTS and (pipe := getattr(_this_thread, "pipe", None)):
        pipe.send_bytes(DEBUGGING)


class _Threads:
    def __init__(self, bot: FunctionRunner, only_one: bool) -> None:
        self._bot, self._only_one = bot, only_one
        self._seats: dict[tuple[str, int], MessageReader] = {}
        self._thinking: dict[int, tuple[tuple[str, int], Connection]] = {}  # each busy thread's seat and pipe

    def start(self, pipe: Connection) -> None:
        threading.Thread(target=self.answer_turns, args=(pipe,), daemon=True).start()

    def answer_turns(self, pipe: Connection) -> None:
        _this_thread.pipe, thread = pipe, threading.get_ident()
        with suppress(EOFError, ConnectionError, SystemExit):
            while True:
                forgotten, message = orjson.loads(pipe.recv_bytes())
                for match, seat in forgotten:
                    self._seats.pop((match, seat), None)
                key = message["match"], message["seat"]
                self._thinking[thread] = key, pipe
                if (reader := self._seats.get(key)) is None:
                    reader = self._seats[key] = MessageReader()
                    random.seed(message["seed"])  # so that a bot that uses `random` repeats too
                answer = self._bot.ask(reader.turn(message))
                if not (self._thinking.pop(thread, None) or self._only_one):
                    return  # it was stopped, and another thread has its pipe
                pipe.send_bytes(write_answer(answer).encode())

    def stop_hung(self, control: Connection) -> None:
        """A new thread takes over. But a bot that has only one may not be safe for threads, so that one plays on."""
        with suppress(EOFError, ConnectionError):
            while True:
                self._seats.pop(hung := control.recv(), None)
                frames = sys._current_frames()
                for thread, (key, pipe) in self._thinking.copy().items():
                    if key != hung or thread not in frames:
                        continue
                    where = traceback.format_stack(frames[thread], limit=4)
                    if self._thinking.pop(thread, None):  # unless it has answered meanwhile
                        _interrupt(thread)
                        print(f"Stopped in match {key[0]}, at:\n", *where, sep="", end="", file=sys.stderr)
                        if not self._only_one:
                            pipe.send_bytes(b"")
                            self.start(pipe)
                control.send_bytes(b"")


def _interrupt(thread: int) -> None:
    """A thread can't be killed. It is sent SystemExit, which it gets when it next runs any Python."""
    if sys.platform != "win32" and thread == threading.main_thread().ident:
        signal.pthread_kill(thread, signal.SIGUSR2)  # which also ends a sleep, or a wait for the network
    else:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(SystemExit))
