"""Stand-ins for the rest of the system: randomness, and a plain refusal for whatever is left."""

import builtins
import cProfile
import errno
import io
import logging
import os
import posix
import random
import select
import sys
import threading
import time
import timeit
from asyncio.selector_events import BaseSelectorEventLoop
from collections.abc import Callable
from pathlib import Path
from types import BuiltinFunctionType
from typing import Any, NoReturn

from . import files, modules
from .clock import Clock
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
    _supply_time_zones()
    _replace_everywhere(refusals | harmless | files.replacements(output) | clock.replacements())
    _replace_kept_references()
    _seed_without_the_system()
    _loop_without_sockets()
    threading.Condition.wait = _wait_alone  # type: ignore[method-assign, assignment]
    output.install()
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    sys.breakpointhook = lambda *_, **__: print("breakpoint() does nothing in the sandbox.")
    sys.path, sys.dont_write_bytecode = [modules.ROOT], True
    sys.path_importer_cache.clear()
    sys.addaudithook(_refuse_from_c)


def _refusal(name: str) -> Callable[..., NoReturn]:
    def refuse(*_: object, **__: object) -> NoReturn:
        raise PermissionError(errno.EPERM, f"A hosted bot can't use {name}")

    return refuse


def _replace_everywhere(replacements: dict[Any, Any]) -> None:
    """Swap functions in every module, so also where one has said `from time import monotonic`."""
    by_id = {id(old): new for old, new in replacements.items()}
    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        for name, value in list(names.items()):
            if id(value) in by_id:
                names[name] = by_id[id(value)]


def _replace_kept_references() -> None:
    """Those that classes and default arguments hold, which `_replace_everywhere` doesn't reach."""
    logging.Formatter.converter = staticmethod(time.gmtime)
    for function in (timeit.timeit, timeit.repeat, timeit.Timer.__init__):
        defaults = function.__defaults__ or ()
        function.__defaults__ = tuple(time.perf_counter if callable(value) else value for value in defaults)
    with_timer = cProfile.Profile.__init__

    def profile(self: cProfile.Profile, timer: Any = None, *more: Any, **named: Any) -> None:
        with_timer(self, timer or time.perf_counter, *more, **named)

    cProfile.Profile.__init__ = profile  # type: ignore[method-assign, assignment]


def _supply_time_zones() -> None:
    zoneinfo, folder = sys.modules["zoneinfo"], Path(__file__).parents[1] / "tzdata"
    zones = {key: (folder / "zoneinfo" / key).read_bytes() for key in (folder / "zones").read_text().split()}

    def load(key: str) -> io.BytesIO:
        if key not in zones:
            raise zoneinfo.ZoneInfoNotFoundError(f"No time zone found with key {key}")
        return io.BytesIO(zones[key])

    _replace_everywhere({zoneinfo._common.load_tzdata: load, zoneinfo.available_timezones: lambda: set(zones)})


def _loop_without_sockets() -> None:
    """An event loop has a pair of them only so that other threads can wake it. Here it waits by sleeping."""

    def start(loop: Any) -> None:
        loop._selector.select = lambda timeout: _wait_alone(loop, timeout) or []
        loop._close_self_pipe = loop._write_to_self = lambda: None

    BaseSelectorEventLoop._make_self_pipe = start  # type: ignore[attr-defined]


def _seed_without_the_system() -> None:
    seed_with = random.Random.seed

    def reseed(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed_with(self, _entropy.getrandbits(256) if a is None else a, version)

    random.Random.seed = reseed  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed


def _wait_alone(_: object, timeout: float | None = None) -> bool:
    """Events, queues and event loops wait through this, and there is no other thread to wake them."""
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
