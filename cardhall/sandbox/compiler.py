"""The child process that compiles an upload: `python -m cardhall.sandbox.compiler SOURCE TARGET`.

A file can be made to take the compiler any time or memory, so it never runs in a worker's own process.
"""

import sys
from pathlib import Path
from types import NoneType
from typing import NoReturn

import wasmtime
from wasmtime import MemoryType, Module, WasmtimeError
from wasmtime.component import U64, Component, FuncType, String

from cardhall.starters import how_to_rebuild

from . import limits
from .compiling import REFUSED, is_component
from .engine import engine
from .wasi.linking import linker_for

_WORLD = {"choose": ([String], String), "print": ([String], NoneType), "fuel-left": ([], U64)}


def main(source: str, target: str) -> None:
    _limit_this_process()
    wasm = Path(source).read_bytes()
    try:
        compiled = Component(engine(), wasm) if is_component(wasm) else Module(engine(), wasm)
    except WasmtimeError as error:
        _refuse(f"The WebAssembly is not valid, or uses a feature that is turned off: {_one_line(error)}")
    if isinstance(compiled, Module):
        _check_program(compiled)
    else:
        _check_component(compiled)
    Path(target).write_bytes(compiled.serialize())


def _check_program(module: Module) -> None:
    try:
        linker_for(engine()).instantiate_pre(module)
    except WasmtimeError as error:
        _refuse(f"The program needs more than WASI preview 1: {_one_line(error)}. {how_to_rebuild()}")
    exports = {export.name: export.type for export in module.exports}
    start, memory = exports.get("_start"), exports.get("memory")
    if not (isinstance(start, wasmtime.FuncType) and not start.params and isinstance(memory, MemoryType)):
        _refuse(f"The file is not a program, since it lacks `_start` or `memory`. {how_to_rebuild()}")


def _check_component(component: Component) -> None:
    functions = {**component.type.imports(engine()), "choose": component.type.exports(engine()).get("choose")}
    for name, found in functions.items():
        if name not in _WORLD:
            _refuse(f"The component imports {name[:80]!a}, which bot.wit lacks. Is it a program? {how_to_rebuild()}")
        if found is None or _signature(found.ty) != _WORLD[name]:
            _refuse(f"The component's `{name}` is missing, or doesn't have the type that bot.wit gives it.")


def _signature(item: object) -> tuple[list[type], type] | None:
    return ([type(kind) for _, kind in item.params], type(item.result)) if isinstance(item, FuncType) else None


def _one_line(error: WasmtimeError) -> str:
    """It can quote names from the file, which may hold a NUL or a terminal's escapes."""
    return ascii(" ".join(str(error).split())[:300])[1:-1]


def _refuse(reason: str) -> NoReturn:
    print(reason)
    sys.exit(REFUSED)


def _limit_this_process() -> None:
    if sys.platform == "win32":
        return
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (limits.COMPILE_CPU_SECONDS, limits.COMPILE_CPU_SECONDS + 1))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (limits.COMPILE_MEMORY_BYTES, limits.COMPILE_MEMORY_BYTES))


if __name__ == "__main__":
    main(*sys.argv[1:])
