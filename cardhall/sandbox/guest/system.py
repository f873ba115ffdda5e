"""Stand-ins for the rest of the system: output, randomness, and a plain refusal for whatever is left."""

import builtins
import errno
import io
import logging
import os
import posix
import random
import sys
import time
import timeit
from collections.abc import Callable
from types import BuiltinFunctionType
from typing import Any, NoReturn

from . import files
from .clock import Clock
from .modules import replace_everywhere

_NEED_NO_SYSTEM = {"fspath", "strerror", "getpid", "cpu_count", "uname", "putenv", "unsetenv"}
_entropy = random.Random(0)


class Output(io.TextIOBase):
    """Sends each line to the host at once, so that it is kept even if the fuel runs out."""

    encoding = "utf-8"

    def __init__(self, send: Callable[[str], None], limit: int) -> None:
        self._send, self._limit = send, limit
        self._line, self._room = "", limit

    def writable(self) -> bool:
        return True

    def write(self, text: str) -> int:
        if self._room >= 0:  # one character too many tells the host that the rest was cut
            kept = text[: self._room + 1]
            self._line += kept
            self._room -= len(kept)
            if "\n" in kept or self._room < 0:
                self.flush()
        return len(text)

    def flush(self) -> None:
        if self._line:
            line, self._line = self._line, ""
            self._send(line.encode(errors="replace").decode())

    def end_turn(self) -> None:
        self.flush()
        self._room = self._limit


def start(seed: str) -> None:
    """What can only be set once the bot is about to load."""
    sys.argv = ["bot.py"]
    random.seed(seed)
    _entropy.seed(f"urandom:{seed}")


def install(clock: Clock, output: Output) -> None:
    refusals = {
        function: _refusal(name)
        for name, function in vars(posix).items()
        if isinstance(function, BuiltinFunctionType) and name not in _NEED_NO_SYSTEM and not name.startswith("_path_")
    }
    os.environ.clear()
    harmless = {os.urandom: _entropy.randbytes, os._exit: sys.exit, os.isatty: lambda _: False}
    replace_everywhere(refusals | harmless | files.replacements() | clock.replacements())
    _replace_kept_references()
    _seed_without_the_system()
    for name in ("stdout", "stderr", "__stdout__", "__stderr__"):
        setattr(sys, name, output)
    for name in ("stdin", "__stdin__"):
        setattr(sys, name, io.StringIO())
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    sys.breakpointhook = lambda *_, **__: print("breakpoint() does nothing in the sandbox.")
    sys.path, sys.dont_write_bytecode = [files.ROOT], True
    sys.path_importer_cache.clear()
    sys.addaudithook(_refuse_opening)


def _refusal(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(errno.EPERM, f"A hosted bot can't use os.{name}")

    return refuse


def _replace_kept_references() -> None:
    """Those that classes and default arguments hold, which `replace_everywhere` doesn't reach."""
    logging.Formatter.converter = staticmethod(time.gmtime)
    for function in (timeit.timeit, timeit.repeat, timeit.Timer.__init__):
        defaults = function.__defaults__ or ()
        function.__defaults__ = tuple(time.perf_counter if callable(value) else value for value in defaults)


def _seed_without_the_system() -> None:
    seed_with = random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_with(self, _entropy.getrandbits(256) if a is None else a, version)

    random.Random.seed = reseed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed


def _refuse_opening(event: str, arguments: tuple[Any, ...]) -> None:
    """CPython opens files from C too, as when it looks for the line of a SyntaxError. It asks this hook first."""
    if event == "open":
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", arguments[0])
