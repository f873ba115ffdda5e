"""A bot's code made ready to run: compiled, and paired with a runner if it is Python."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from wasmtime.component import Component

from .building import build_runner
from .compiling import load_component
from .components import check_imports
from .uploads import Upload


@dataclass(frozen=True)
class PythonRunner:
    """One build of the runner. Each build has its own hash seed, so fuel repeats only on the same one."""

    sha256: str
    component: Component = field(repr=False)

    @classmethod
    def from_bytes(cls, wasm: bytes) -> Self:
        """A server's runner. Compiling takes about 30 seconds, once for each machine. Raises BadUpload."""
        check_imports(wasm)
        return cls.from_hash(hashlib.sha256(wasm).hexdigest(), lambda: wasm)

    @classmethod
    def from_hash(cls, sha256: str, read_wasm: Callable[[], bytes]) -> Self:
        """`read_wasm` is called only if the runner isn't compiled yet, and must give the bytes of this hash."""
        return cls(sha256, load_component(sha256, read_wasm))


@cache
def local_runner() -> PythonRunner:
    """The runner of this library's source, built and compiled on first use."""
    return PythonRunner.from_bytes(build_runner().read_bytes())


@dataclass(frozen=True)
class Program:
    """It holds no state, so any number of seats and threads may share it."""

    component: Component = field(repr=False)
    files: bytes | None = field(default=None, repr=False)
    """A Python bot's files, as the runner's `load` takes them."""


def load_program(upload: Upload, runner: PythonRunner | None = None) -> Program:
    """Python runs on `runner`, or else on the local one. Raises BadUpload or SandboxUnavailable."""
    if upload.is_component:
        return Program(load_component(upload.sha256, lambda: upload.data))
    lines = [json.dumps(list(upload.files)).encode(), *map(b64encode, upload.files.values())]
    return Program((runner or local_runner()).component, b"\n".join(lines))
