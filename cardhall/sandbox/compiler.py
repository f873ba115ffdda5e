"""The child process that compiles a component: `python -m cardhall.sandbox.compiler SOURCE TARGET`.

A file can be made to take the compiler any time or memory, so it never runs in a worker's own process.
"""

import sys
from pathlib import Path
from types import NoneType

from wasmtime import WasmtimeError
from wasmtime.component import U64, Component, FuncType, String

from . import limits
from .compiling import REFUSED
from .engine import engine

_WORLD = {"choose": ([String], String), "print": ([String], NoneType), "fuel-left": ([], U64)}


def main(source: str, target: str) -> None:
    _limit_this_process()
    try:
        component = Component.from_file(engine(), source)
    except WasmtimeError as error:
        _refuse(f"The WebAssembly is not valid, or uses a feature that is turned off: {' '.join(str(error).split())}")
    functions = {**component.type.imports(engine()), "choose": component.type.exports(engine()).get("choose")}
    for name, found in functions.items():
        if found is None or _signature(found.ty) != _WORLD.get(name, ()):
            _refuse(f"The component's `{name}` is missing, or doesn't have the type that bot.wit gives it.")
    Path(target).write_bytes(component.serialize())


def _signature(item: object) -> tuple[list[type], type] | None:
    return ([type(kind) for _, kind in item.params], type(item.result)) if isinstance(item, FuncType) else None


def _refuse(reason: str) -> None:
    print(reason[:500])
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
