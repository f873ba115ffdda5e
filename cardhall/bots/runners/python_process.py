"""Running a Python bot in a process of its own, so that it shares nothing with the referee or another bot."""

import multiprocessing
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import LifoQueue

import orjson

from ..answers import Answer
from ..messages import message_of, read_answer
from ..turn import Turn
from . import python_child
from .base import LoadError, Runner
from .processes import EXIT_SECONDS, RunSettings, crashed, how_it_ended, hung, spawning, time_limit

LOAD_SECONDS = 120.0


class PythonProcessRunner(Runner):
    def __init__(self, file: Path, settings: RunSettings) -> None:
        self._file, self._settings = file, settings
        self._child: _Child | None = None
        self._starting = threading.Lock()
        self._closed = False

    def start(self) -> None:
        self._running_child()

    def ask(self, turn: Turn) -> Answer:
        while True:
            with suppress(_Killed):
                return self._running_child().ask(turn, time_limit(turn, self._settings.move_seconds))

    def forget(self, match: str, seat: int) -> None:
        if self._child:
            self._child.forget(match, seat)

    def close(self) -> None:
        self._closed = True
        if self._child:
            self._child.close()

    def _running_child(self) -> "_Child":
        with self._starting:
            if self._closed:
                raise LoadError("The bot has been shut down.")
            if self._child is None or self._child.stopped:
                with spawning():
                    self._child = _Child(self._file, self._settings)
                self._child.wait_until_loaded(self._file, max(LOAD_SECONDS, self._settings.move_seconds or 0))
            return self._child


class _Killed(Exception):
    """We killed the process, for a hang in another match or to shut down. That is no fault of this turn's."""


class _Child:
    def __init__(self, file: Path, settings: RunSettings) -> None:
        self.stopped = self._killed = False
        self._sent: dict[tuple[str, int], int] = {}
        self._forgotten: list[tuple[str, int]] = []
        self._idle: LifoQueue[Connection] = LifoQueue()
        self._stopping, self._interrupting = threading.Lock(), threading.Lock()
        # Sets of strings then iterate in the same order in every run, as `--seed` needs.
        os.environ.setdefault("PYTHONHASHSEED", "0")
        # A fork would copy the referee, with its secrets, and our threads in a broken state.
        context = multiprocessing.get_context("spawn")
        (self._control, *self._pipes), theirs = zip(*(context.Pipe() for _ in range(settings.threads + 1)), strict=True)
        self._process = context.Process(target=python_child.main, args=(file, settings, *theirs))
        self._process.start()
        for pipe in theirs:
            pipe.close()

    def wait_until_loaded(self, file: Path, seconds: float) -> None:
        try:
            problem = _receive(self._pipes[0], seconds)
        except TimeoutError:
            self._kill_hung()
            raise LoadError(f"{file} was still loading after {seconds:g} s.") from None
        except (EOFError, OSError):
            raise LoadError(f"{file} could not be loaded: its process {how_it_ended(self._stop(1))}.") from None
        if problem:
            self._stop(1)
            raise LoadError(problem)
        for pipe in reversed(self._pipes):
            self._idle.put(pipe)

    def ask(self, turn: Turn, seconds: float) -> Answer:
        key = turn.match, turn.seat
        message = message_of(turn, self._sent.get(key, 0))
        self._sent[key] = len(turn.log)
        pipe = self._idle.get()
        forgotten, self._forgotten = self._forgotten, []
        try:
            pipe.send_bytes(orjson.dumps([forgotten, message]))
            return read_answer(_receive(pipe, seconds))
        except TimeoutError:
            self._stop_thinking(key, pipe)
            return hung(seconds)
        except (EOFError, OSError):
            if self._killed:
                raise _Killed from None
            return crashed(self._stop(1))
        except KeyboardInterrupt:
            self._stop(0)
            raise
        finally:
            self._idle.put(pipe)

    def forget(self, match: str, seat: int) -> None:
        if self._sent.pop((match, seat), None) is not None:
            self._forgotten.append((match, seat))

    def close(self) -> None:
        """A bot that is not thinking may end by itself, and so run its `atexit` functions."""
        if idle := self._idle.qsize() == len(self._pipes):
            for pipe in (*self._pipes, self._control):
                pipe.close()
        self._killed = True
        self._stop(EXIT_SECONDS if idle else 0)

    def _stop_thinking(self, key: tuple[str, int], pipe: Connection) -> None:
        """Stop the hung turn alone. The whole process ends if it has no other match, or if the turn won't stop."""
        self._sent.pop(key, None)
        try:
            with self._interrupting:
                self._control.send(key)
                _receive(self._control, EXIT_SECONDS)
            if self._sent:
                _receive(pipe, EXIT_SECONDS)  # its late answer, or the sign that the pipe has a new thread
            else:
                self._killed = True
                self._stop(0)
        except (TimeoutError, EOFError, OSError):
            self._kill_hung()

    def _kill_hung(self) -> None:
        self._killed = True
        with self._stopping:
            if sys.platform != "win32" and self._process.pid and self._process.is_alive():
                os.kill(self._process.pid, signal.SIGUSR1)
        self._stop(0 if sys.platform == "win32" else 1)

    def _stop(self, wait_seconds: float) -> int | None:
        self.stopped = True
        with self._stopping:
            try:
                self._process.join(wait_seconds)
            finally:
                self._process.kill()
                self._process.join()
            return self._process.exitcode


def _receive(pipe: Connection, seconds: float) -> str:
    if not pipe.poll(seconds):
        raise TimeoutError
    reply = pipe.recv_bytes()
    while reply == python_child.DEBUGGING:
        reply = pipe.recv_bytes()
    return reply.decode()
