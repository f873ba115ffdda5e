"""A running component: the Python runner, or a bot that was built for bot.wit."""

from collections.abc import Iterable
from contextvars import ContextVar
from functools import cache, partial

from wasmtime import Engine, WasmtimeError
from wasmtime.component import Component, Func, Linker

from . import limits
from .calls import call_with_text
from .instance import Meter, too_long
from .threads import on_large_stack

_running: ContextVar[Meter] = ContextVar("running")
"""The instance that this thread is inside, for the host's functions, which all instances share."""


class ComponentInstance:
    def __init__(self, component: Component, loads: Iterable[tuple[str, str]] = (), asked: str = "choose") -> None:
        """`loads` are exports to call first, each with its argument, as part of the first turn. `asked` answers."""
        self.meter, self._component, self._loads, self._asked = Meter(), component, loads, asked
        self._choose: Func | None = None

    def answer(self, turn: bytes, fuel: int) -> str:
        self.meter.store.set_fuel(fuel)
        answer = on_large_stack(partial(self._call, turn))
        if len(answer) > limits.ANSWER_BYTES:
            self.meter.charge(len(answer) * limits.FUEL_PER_BYTE_SENT)
            raise too_long()
        return answer.decode()

    def close(self) -> None:
        self.meter.store.close()

    def _call(self, turn: bytes) -> bytes:
        meter, outside = self.meter, _running.set(self.meter)
        watched = meter.watchdog.begin(meter.store)
        try:
            self._choose = self._choose or self._start()
            return call_with_text(self._choose, meter.store, turn)
        except WasmtimeError as error:
            raise meter.explain(str(error), watched) from None
        finally:
            meter.watchdog.end(watched)
            _running.reset(outside)

    def _start(self) -> Func:
        store = self.meter.store
        started = _linker_for(store.engine).instantiate(store, self._component)

        def export(name: str) -> Func:
            found = started.get_func(store, name)
            assert found is not None
            return found

        for name, argument in self._loads:
            export(name)(store, argument)
        return export(self._asked)


def _print(_: object, text: str) -> None:
    _running.get().print(text)
    if not _running.get().charge(limits.FUEL_PER_HOST_CALL + len(text) * limits.FUEL_PER_BYTE_SENT):
        raise WasmtimeError("out of fuel")


def _fuel_left(_: object) -> int:
    if left := _running.get().charge(limits.FUEL_PER_HOST_CALL):
        return left
    raise WasmtimeError("out of fuel")


@cache
def _linker_for(linked: Engine) -> Linker:
    linker = Linker(linked)
    with linker.root() as root:
        root.add_func("print", _print)
        root.add_func("fuel-left", _fuel_left)
    return linker
