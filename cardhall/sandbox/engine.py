"""wasmtime's settings. They make a run repeat exactly, and leave out the features that no limit covers."""

import hashlib
import os
import threading
from functools import cache
from importlib.metadata import version

from wasmtime import Config, Engine

from . import limits
from .watchdog import Watchdog

WASMTIME_VERSION = version("wasmtime")
"""Versions count fuel differently, so each hosted seat records it."""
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
    return hashlib.sha256(repr((WASMTIME_VERSION, _SETTINGS)).encode()).hexdigest()[:8]


def engine() -> Engine:
    return watchdog().engine


def watchdog() -> Watchdog:
    with _first_use:
        return _watchdog_of(os.getpid())


@cache
def _watchdog_of(process: int) -> Watchdog:
    """One for each process, with its own engine, since its thread doesn't survive a fork."""
    config = Config()
    for name, value in _SETTINGS.items():
        setattr(config, name, value)
    return Watchdog(Engine(config))
