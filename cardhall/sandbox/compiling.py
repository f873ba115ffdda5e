"""Turning WebAssembly into code that this machine can run, once."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from wasmtime import Module, WasmtimeError
from wasmtime.component import Component

from . import limits
from .cache import cached
from .engine import engine, settings_digest
from .errors import BadUpload, SandboxUnavailable

REFUSED = 65  # the compiler's exit status when the file is at fault
_PAST_A_LIMIT = {-getattr(signal, name) for name in ("SIGXCPU", "SIGABRT", "SIGSEGV") if hasattr(signal, name)}
_WALL_SECONDS = 10 * limits.COMPILE_CPU_SECONDS

Compiled = TypeVar("Compiled", Component, Module)


def is_component(wasm: bytes) -> bool:
    """Otherwise it is a core module, as a WASI program is."""
    return wasm[6:8] == b"\x01\0"


def load_compiled(kind: type[Compiled], sha256: str, read_wasm: Callable[[], bytes]) -> Compiled:
    """`read_wasm` is called only if the cache lacks the compiled file. Raises BadUpload or SandboxUnavailable."""
    name, make = f"{sha256}-{settings_digest()}.cwasm", partial(_compile, read_wasm)
    path = cached(name, make)
    try:
        return kind.deserialize_file(engine(), str(path))
    except WasmtimeError:  # compiled for another processor, as when a volume moves
        path.unlink(missing_ok=True)
        return kind.deserialize_file(engine(), str(cached(name, make)))


def child_environment(**more: str) -> dict[str, str]:
    """Enough to start Python with this library, and none of the server's secrets."""
    kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "SYSTEMROOT", "TMPDIR") if name in os.environ}
    return {**kept, "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, sys.path)]), **more}


def _compile(read_wasm: Callable[[], bytes], target: Path) -> None:
    source = target.with_suffix(".wasm")
    source.write_bytes(read_wasm())
    command = [sys.executable, "-P", "-m", "cardhall.sandbox.compiler", str(source), str(target)]
    environment = child_environment(RAYON_NUM_THREADS="4")  # each thread's memory counts towards the limit
    try:
        done = subprocess.run(command, env=environment, capture_output=True, timeout=_WALL_SECONDS)
    except subprocess.TimeoutExpired:
        raise SandboxUnavailable(f"The compiler did not finish in {_WALL_SECONDS} seconds.") from None
    if done.returncode == REFUSED:
        raise BadUpload(done.stdout.decode().strip())
    if done.returncode in _PAST_A_LIMIT:
        raise BadUpload(
            f"The WebAssembly could not be compiled within {limits.COMPILE_CPU_SECONDS} seconds of CPU "
            f"and {limits.COMPILE_MEMORY_BYTES // limits.MB} MB of memory."
        )
    if done.returncode:
        raise SandboxUnavailable(f"The compiler ended with status {done.returncode}: {done.stderr[-2000:]!r}")
