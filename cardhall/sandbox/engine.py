"""wasmtime's settings. They make a run repeat exactly, and leave out the features that no limit covers."""

import hashlib
import os
import threading
import time
from functools import cache
from importlib.metadata import version

from wasmtime import Config, Engine

from . import limits

_SETTINGS = {
    "consume_fuel": True,
    "epoch_interruption": True,
    "max_wasm_stack": limits.STACK_BYTES,
    "cranelift_nan_canonicalization": True,
    "wasm_relaxed_simd_deterministic": True,
    "wasm_threads": False,
    "wasm_memory64": False,
    "wasm_gc": False,
    "wasm_exceptions": False,
    "gc_support": False,
}
_first_use = threading.Lock()


def settings_digest() -> str:
    """Compiled code is good only for the wasmtime and the settings that made it."""
    return hashlib.sha256(repr((version("wasmtime"), _SETTINGS)).encode()).hexdigest()[:8]


def engine() -> Engine:
    with _first_use:
        return _engine_of(os.getpid())


@cache
def _engine_of(process: int) -> Engine:
    """One for each process, since the thread that counts its seconds doesn't survive a fork."""
    config = Config()
    for name, value in _SETTINGS.items():
        setattr(config, name, value)
    made = Engine(config)
    threading.Thread(target=_count_seconds, args=[made], name="sandbox-epoch", daemon=True).start()
    return made


def _count_seconds(counted: Engine) -> None:
    while True:
        time.sleep(1)
        counted.increment_epoch()
