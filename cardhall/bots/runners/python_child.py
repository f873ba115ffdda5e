"""The process of a Python bot. `python_process.py` starts it.

Turns come over pipes, one for each thread, which leaves standard input and output to the bot and its debugger.
The first reply is empty if the bot loaded, or says why not. Then each request is `[seats to forget, turn message]`.
"""

import faulthandler
import io
import multiprocessing
import os
import random
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import orjson

from ..messages import MessageReader, write_answer
from .base import LoadError
from .function import FunctionRunner
from .processes import ignore_ctrl_c
from .python_file import load_choose

# Sent ahead of an answer: a person is at the debugger's prompt, so the time limit is off.
DEBUGGING = b"debugging"
_DEBUGGER_EVENTS = frozenset({"builtins.breakpoint", "builtins.input", "pdb.Pdb"})

_this_thread = threading.local()


def main(file: Path, pipes: Sequence[Connection], debuggable: bool, print_to_stderr: bool) -> None:
    _set_up_process(debuggable, print_to_stderr)
    _this_thread.pipe = pipes[0]
    try:
        bot = FunctionRunner(load_choose(file))
    except LoadError as problem:
        pipes[0].send_bytes(str(problem).encode(errors="replace"))
        return
    pipes[0].send_bytes(b"")
    seats: dict[tuple[str, int], MessageReader] = {}
    for pipe in pipes[1:]:
        threading.Thread(target=_answer_turns, args=(pipe, bot, seats), daemon=True).start()
    _answer_turns(pipes[0], bot, seats)


def _set_up_process(debuggable: bool, print_to_stderr: bool) -> None:
    ignore_ctrl_c()
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    multiprocessing.set_start_method(None, force=True)  # the platform's default, for a bot that has workers
    faulthandler.enable()
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, chain=True)  # shows where a hung bot is, and then ends it
    if print_to_stderr:
        os.dup2(2, 1)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True, errors="replace")
    if debuggable:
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


def _answer_turns(pipe: Connection, bot: FunctionRunner, seats: dict[tuple[str, int], MessageReader]) -> None:
    _this_thread.pipe = pipe
    with pipe, suppress(EOFError, ConnectionError):
        while True:
            forgotten, message = orjson.loads(pipe.recv_bytes())
            for match, seat in forgotten:
                seats.pop((match, seat), None)
            key = message["match"], message["seat"]
            if (reader := seats.get(key)) is None:
                reader = seats[key] = MessageReader()
                random.seed(message["seed"])  # so that a bot that uses `random` repeats too
            pipe.send_bytes(write_answer(bot.ask(reader.turn(message))).encode())
