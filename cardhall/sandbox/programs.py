"""A bot's code made ready to run: compiled, and paired with a runner if it is Python."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Self

from wasmtime import Module
from wasmtime.component import Component

from . import limits
from .building import build_runner
from .compiling import is_component, load_compiled
from .component_instance import ComponentInstance
from .folders import MAIN, WASM_MAIN
from .instance import Trap
from .uploads import Upload
from .wasi.files import Folder
from .wasi.process import WasiInstance

Instance = ComponentInstance | WasiInstance
"""Its first `answer` starts the bot. That raises Trap, or SandboxUnavailable if the fault is ours."""

# No upload of release 1.1.0 was larger, so its runners, whose `load` can't add to a file, still get one call.
_BYTES_PER_LOAD = 4 * limits.MB


@dataclass(frozen=True)
class PythonRunner:
    """One build of the runner. Builds lay out their memory differently, so fuel repeats only on the same one."""

    sha256: str
    component: Component = field(repr=False)

    @classmethod
    def from_hash(cls, sha256: str, read_wasm: Callable[[], bytes]) -> Self:
        """`read_wasm` is called only if the runner isn't compiled yet, and must give the bytes of this hash."""
        return cls(sha256, load_compiled(Component, sha256, read_wasm))


@cache
def local_runner() -> PythonRunner:
    """The runner of this library's source, built and compiled on first use."""
    wasm = build_runner().read_bytes()
    return PythonRunner.from_hash(hashlib.sha256(wasm).hexdigest(), lambda: wasm)


@dataclass(frozen=True, eq=False)
class Program:
    """It holds no state, so any number of seats and threads may share it."""

    code: Component | Module = field(repr=False)
    files: Mapping[str, bytes] = field(repr=False)
    is_python: bool = False

    @cached_property
    def size(self) -> int:
        return sum(map(len, self.files.values()))

    def start(self, seed: str) -> Instance:
        if isinstance(self.code, Module):
            return WasiInstance(self.code, self._folder, seed)
        if not self.is_python:
            return ComponentInstance(self.code)
        loads, source = (("load", part) for part in _loads(self.files)), self.files[MAIN]
        compiled = _bytecode(self.code, source) if len(source) <= limits.ANSWER_BYTES else ""
        return ComponentInstance(self.code, chain(loads, [("load-compiled", compiled)] if compiled else []))

    @cached_property
    def _folder(self) -> Folder:
        return Folder(self.files)


def load_program(upload: Upload, runner: PythonRunner | None = None) -> Program:
    """Python runs on `runner`, or else on the local one. Raises BadUpload or SandboxUnavailable."""
    if upload.is_python:
        return Program((runner or local_runner()).component, upload.files, is_python=True)
    data = dict(upload.files)
    wasm = data.pop(WASM_MAIN)
    if is_component(wasm):
        return Program(load_compiled(Component, upload.code_hash, lambda: wasm), {})
    return Program(load_compiled(Module, upload.code_hash, lambda: wasm), data)


@lru_cache(maxsize=300)  # every bot of the largest gauntlet
def _bytecode(runner: Component, source: bytes) -> str:
    """bot.py is compiled once, since that can take longer than all of its turns in a round.

    An instance of its own does it, so every instance that plays starts alike, and a match repeats to the unit of fuel.
    This is empty for a file with an error or a warning, or for an older runner. Each instance then compiles it.
    """
    if runner.get_export_index("compile") is not None:
        with closing(ComponentInstance(runner, asked="compile")) as compiler, suppress(Trap):
            return compiler.answer(b64encode(source), limits.FUEL_ALLOWANCE)
    return ""


def _loads(files: Mapping[str, bytes]) -> Iterator[str]:
    """The files as the runner's `load` takes them, a part at a time, so that they fit its memory."""
    batch: dict[str, bytes] = {}
    room = _BYTES_PER_LOAD
    for path, content in files.items():
        while len(content) > room:
            yield _encode({**batch, path: content[:room]})
            batch, content, room = {}, content[room:], _BYTES_PER_LOAD
        batch[path], room = content, room - len(content)
    yield _encode(batch)


def _encode(files: Mapping[str, bytes]) -> str:
    return "\n".join([json.dumps(list(files)), *(b64encode(content).decode() for content in files.values())])
