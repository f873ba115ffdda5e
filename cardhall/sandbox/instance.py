"""One running copy of a component, with its own memory, fuel and output."""

import threading
from functools import cache
from typing import Any

from wasmtime import Engine, Store, WasmtimeError
from wasmtime.component import Component, Func, Linker

from . import limits
from .engine import engine

_CUT = "\n[cut short]"


class Trap(Exception):
    """The instance was stopped, and can't be used again."""

    def __init__(self, reason: str, *, out_of_fuel: bool = False) -> None:
        super().__init__(reason)
        self.out_of_fuel = out_of_fuel


class _Running(threading.local):
    """The instance that this thread is inside, for the host's functions, which all instances share."""

    instance: "Instance"


_running = _Running()


class Instance:
    def __init__(self, component: Component) -> None:
        self._component, self._linker = component, _linker_for(engine())
        self._store = Store(self._linker.engine)
        self._store.set_limits(limits.MEMORY_BYTES, table_elements=200_000, instances=200, tables=20, memories=1)
        self._exports: Any = None
        self._functions: dict[str, Func] = {}
        self._printed = ""

    @property
    def fuel(self) -> int:
        return self._store.get_fuel()

    def refuel(self, fuel: int) -> None:
        self._store.set_fuel(fuel)
        self._store.set_epoch_deadline(limits.WALL_SECONDS_PER_ASK)

    def call(self, name: str, argument: bytes) -> str:
        """Call an export that takes and returns a string. The first call also starts the instance. Raises Trap."""
        _running.instance = self
        try:
            return self._call(self._functions.get(name) or self._find(name), argument)
        except WasmtimeError as error:
            raise self._trap(str(error)) from None
        finally:
            del _running.instance

    def take_printed(self) -> str:
        """What was printed since the last time."""
        printed, self._printed = self._printed, ""
        if len(printed) > limits.PRINTED_CHARS:
            return printed[: limits.PRINTED_CHARS - len(_CUT)] + _CUT
        return printed

    def close(self) -> None:
        self._store.close()

    def _find(self, name: str) -> Func:
        self._exports = self._exports or self._linker.instantiate(self._store, self._component)
        function: Func = self._exports.get_func(self._store, name)
        self._functions[name] = function
        return function

    def _call(self, function: Func, argument: bytes) -> str:
        answer: str = function(self._store, argument.decode())
        if (size := len(answer.encode())) > limits.ANSWER_BYTES:
            self._charge(size * limits.FUEL_PER_BYTE_SENT)
            raise Trap(f"The answer was longer than {limits.ANSWER_BYTES} bytes.")
        return answer

    def _charge(self, fuel: int) -> int:
        self._store.set_fuel(left := max(0, self.fuel - fuel))
        return left

    def _trap(self, message: str) -> Trap:
        cause = message.strip().rpartition("\n")[2].strip().removeprefix("wasm trap: ")
        if not self.fuel:
            return Trap("It ran out of fuel.", out_of_fuel=True)
        if cause == "interrupt":
            self._store.set_fuel(0)
            return Trap(f"It was stopped after {limits.WALL_SECONDS_PER_ASK} seconds on one turn.", out_of_fuel=True)
        return Trap(
            f"It crashed: {cause[:300]!r}. That can come of recursing too deep, of using more than "
            f"{limits.MEMORY_BYTES // limits.MB} MB, or of calling on a system that the sandbox doesn't have."
        )


def _print(_: object, text: str) -> None:
    instance = _running.instance
    instance._printed += text[: limits.PRINTED_CHARS + 1 - len(instance._printed)]
    if not instance._charge(limits.FUEL_PER_HOST_CALL + len(text) * limits.FUEL_PER_BYTE_SENT):
        raise WasmtimeError("out of fuel")


def _fuel_left(_: object) -> int:
    if left := _running.instance._charge(limits.FUEL_PER_HOST_CALL):
        return left
    raise WasmtimeError("out of fuel")


@cache
def _linker_for(linked: Engine) -> Linker:
    linker = Linker(linked)
    with linker.root() as root:
        root.add_func("print", _print)
        root.add_func("fuel-left", _fuel_left)
    return linker
