"""Stand-ins for the rest of the system: randomness, and a plain refusal for whatever is left."""

import builtins
import errno
import logging
import os
import posix
import random
import select
import sys
import threading
import time
import timeit
from collections.abc import Callable
from types import BuiltinFunctionType
from typing import Any, NoReturn

from . import files, shelf
from .clock import Clock
from .modules import replace_everywhere
from .streams import Output

_NEED_NO_SYSTEM = {"fspath", "strerror", "getpid", "cpu_count", "uname", "putenv", "unsetenv"}
_entropy = random.Random(0)


def start(seed: str) -> None:
    """What can only be set once the bot is about to load."""
    sys.argv = ["bot.py"]
    random.seed(seed)
    _entropy.seed(f"urandom:{seed}")


def install(clock: Clock, output: Output) -> None:
    refusals = {
        function: _refusal(f"{label}.{name}")
        for label, module in (("os", posix), ("select", select))
        for name, function in vars(module).items()
        if isinstance(function, BuiltinFunctionType) and name not in _NEED_NO_SYSTEM and not name.startswith("_path_")
    }
    os.environ.clear()
    harmless = {os.urandom: _entropy.randbytes, os._exit: sys.exit, os.isatty: lambda _: False, os.write: output.write}
    replace_everywhere(refusals | harmless | files.replacements(output) | clock.replacements())
    _replace_kept_references()
    _seed_without_the_system()
    threading.Condition.wait = _wait_alone  # type: ignore[method-assign]
    output.install()
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    sys.breakpointhook = lambda *_, **__: print("breakpoint() does nothing in the sandbox.")
    sys.path, sys.dont_write_bytecode = [shelf.ROOT], True
    sys.path_hooks.insert(0, shelf.Finder)
    sys.path_importer_cache.clear()
    sys.addaudithook(_refuse_from_c)


def _refusal(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(errno.EPERM, f"A hosted bot can't use {name}")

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


def _wait_alone(self: threading.Condition, timeout: float | None = None) -> bool:
    """Events and queues wait through this, and there is no other thread to wake them."""
    if timeout is None:
        raise RuntimeError("A hosted bot has no other threads, so this would wait for ever")
    time.sleep(timeout)
    return False


def _refuse_from_c(event: str, arguments: tuple[Any, ...]) -> None:
    """CPython opens files from C too, as when it looks for the line of a SyntaxError. It asks this hook first."""
    if event == "open":
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", arguments[0])
    if event.startswith("socket."):
        raise PermissionError(errno.EPERM, "A hosted bot can't use the network")
    if event == "sqlite3.connect" and arguments[0] != ":memory:":
        raise PermissionError(errno.EPERM, "A hosted bot's database must be :memory:. `deserialize` can load a file")
