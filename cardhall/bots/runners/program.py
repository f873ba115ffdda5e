"""Running any program as a bot: a turn message on its standard input, and an answer on its standard output."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import wait

from ..answers import Answer, Mistake
from ..messages import message_of, read_answer, write_message
from ..turn import Turn
from .base import LoadError, Runner
from .processes import EXIT_SECONDS, RunSettings, crashed, how_it_ended, hung, time_limit

MAX_ANSWER_BYTES = 2**20
_FAILED_STARTS = 3
_WATCH_SECONDS = 0.1


def split_command(command: str) -> list[str]:
    """The words of a command, quoted as in a shell. On Windows a backslash is part of a path, and escapes nothing."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as problem:
        raise LoadError(f"cmd:{command} can't be read: {problem}.") from None
    if not words:
        raise LoadError('`cmd:` needs a program, as in "cmd:node bot.mjs".')
    return [os.path.expanduser(word) for word in words]


@dataclass
class _Copy:
    """One of a program's processes, which is asked one turn at a time, and is started again if it ends."""

    program: "_Program | None" = None
    in_use: threading.Lock = field(default_factory=threading.Lock)
    sent: dict[tuple[str, int], int] = field(default_factory=dict)
    """How many log entries it has been sent, for each match and seat that it plays."""


class ProgramRunner(Runner):
    """A match stays with one copy, which may remember it. A copy starts only when the earlier ones have matches."""

    def __init__(self, command: str, settings: RunSettings) -> None:
        self._command, self._move_seconds = command, settings.move_seconds
        self._copies = [_Copy() for _ in range(settings.threads)]
        self._assigning = threading.Lock()
        self._has_answered = self._closed = False
        self._crashes = 0

    def start(self) -> None:
        self._running_program(self._copies[0])

    def ask(self, turn: Turn) -> Answer:
        began, key = time.monotonic(), (turn.match, turn.seat)
        with self._assigning:
            copy = min(self._copies, key=lambda copy: (key not in copy.sent, len(copy.sent)))
            copy.sent.setdefault(key, 0)
        with copy.in_use:
            if copy.program and copy.program.is_late:
                # A restart costs all its matches their memory, so this turn gives up to half of its time to avoid one.
                left = time_limit(turn, self._move_seconds) - (time.monotonic() - began)
                copy.program.drop_late_answer(min(max(0, left) / 2, EXIT_SECONDS))
            if turn.time_left is not None:
                turn.time_left = max(0, turn.time_left - (time.monotonic() - began))
            return self._ask_copy(copy, turn)

    def forget(self, match: str, seat: int) -> None:
        for copy in self._copies:
            copy.sent.pop((match, seat), None)

    def close(self) -> None:
        self._closed = True
        for copy in self._copies:
            if (program := copy.program) and not program.stopped.is_set():
                program.stop(0 if program.busy else EXIT_SECONDS)

    def _ask_copy(self, copy: _Copy, turn: Turn) -> Answer:
        program, key = self._running_program(copy), (turn.match, turn.seat)
        message = write_message(message_of(turn, copy.sent.get(key, 0)))
        copy.sent[key] = len(turn.log)
        seconds = time_limit(turn, self._move_seconds)
        line = program.exchange(message.encode() + b"\n", seconds, shared=len(copy.sent) > 1)
        if program.is_late:
            return hung(seconds)
        if line.endswith(b"\n") and not program.timed_out:
            self._has_answered = True
            return read_answer(line.decode("utf-8-sig", errors="replace"))

        too_long = len(line) == MAX_ANSWER_BYTES
        status = program.stop(0 if too_long else 1)
        if program.timed_out:
            return hung(seconds)
        if too_long:
            detail = f"Its answer was over {MAX_ANSWER_BYTES:,} bytes, so its process was stopped."
            return Answer(mistake=Mistake("crashed", "too long an answer", detail))
        self._crashes += 1
        if self._crashes >= _FAILED_STARTS and not self._has_answered:
            raise LoadError(
                f"cmd:{self._command} {how_it_ended(status)} before its first answer, {self._crashes} times. "
                "It must read a turn from standard input, print one line, and wait for the next turn."
            )
        return crashed(status)

    def _running_program(self, copy: _Copy) -> "_Program":
        if self._closed:
            raise LoadError("The bot has been shut down.")
        if copy.program is None or copy.program.stopped.is_set():
            copy.sent = dict.fromkeys(copy.sent, 0)
            name, *arguments = split_command(self._command)
            try:
                copy.program = _Program([shutil.which(name) or name, *arguments])
            except OSError as problem:
                hint = f" Did you mean ./{name}?" if os.path.isfile(name) and not os.path.dirname(name) else ""
                raise LoadError(f"cmd:{self._command} can't be started: {name}: {problem.strerror}.{hint}") from None
        return copy.program


class _Program:
    """Pipes have no timeout on Windows, so a thread watches the deadline, and ends a wait by killing the program."""

    def __init__(self, arguments: list[str]) -> None:
        self.timed_out = self.is_late = False
        self._deadline: float | None = None
        self.stopped = threading.Event()
        self._process = subprocess.Popen(
            arguments,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # A Python script needn't flush, and a program that can also poll a server knows not to.
            env={"PYTHONUNBUFFERED": "1", **os.environ, "CARDHALL_TURNS": "stdin"},
            start_new_session=True,  # so that what it starts can be killed with it
        )
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def busy(self) -> bool:
        return self.is_late or self._deadline is not None

    def exchange(self, line: bytes, seconds: float, shared: bool = False) -> bytes:
        """The answer, which lacks its line end if the program died or was killed.

        One that other matches share is left running when its time is up, and `is_late` until its answer is read.
        """
        assert self._process.stdin
        assert self._process.stdout
        spared = shared and sys.platform != "win32"
        self._deadline = time.monotonic() + seconds + (EXIT_SECONDS if spared else 0)
        try:
            self._process.stdin.write(line)
            self._process.stdin.flush()
            self.is_late = spared and not wait([self._process.stdout.fileno()], seconds)
            answer = b"" if self.is_late else self._process.stdout.readline(MAX_ANSWER_BYTES)
        except (OSError, ValueError):
            answer = b""
        self._deadline = None
        return answer

    def drop_late_answer(self, seconds: float) -> None:
        """The program is stopped if that doesn't come in time."""
        if not self.exchange(b"", seconds).endswith(b"\n") or self.timed_out:
            self.stop(0)

    def stop(self, wait_seconds: float) -> int:
        """The end of its input tells it to exit. It is killed if it has not done so in time."""
        assert self._process.stdin
        assert self._process.stdout
        self.stopped.set()
        try:
            if wait_seconds:
                with suppress(OSError):
                    self._process.stdin.close()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(wait_seconds)
        finally:
            self._kill()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()
        return self._process.wait()

    def _watch(self) -> None:
        while not self.stopped.wait(_WATCH_SECONDS):
            if (deadline := self._deadline) is not None and time.monotonic() > deadline:
                self.timed_out = True
                self._kill()
                return

    def _kill(self) -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/f", "/t", "/pid", str(self._process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
