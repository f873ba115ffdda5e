"""Calling a component's function through wasmtime's C API, since its Python wrapper takes four times as long."""

from ctypes import POINTER, byref, c_ubyte, cast, string_at
from functools import partial

from wasmtime import Store
from wasmtime import _bindings as c_api
from wasmtime._ffi import WASMTIME_COMPONENT_STRING
from wasmtime.component import Func
from wasmtime.component._enter import enter_wasm


def call_with_text(function: Func, store: Store, utf8: bytes) -> bytes:
    """For a `func(string) -> string`. Raises WasmtimeError."""
    argument, result = c_api.wasmtime_component_val_t(WASMTIME_COMPONENT_STRING), c_api.wasmtime_component_val_t()
    argument.of.string = len(utf8), cast(utf8, POINTER(c_ubyte))  # type: ignore[arg-type]
    called = byref(function._func), store._context()
    enter_wasm(partial(c_api.wasmtime_component_func_call, *called, byref(argument), 1, byref(result), 1))
    try:
        if result.kind != argument.kind:  # an upload's types are checked first, but a wrong one would be unsafe here
            raise TypeError("The function did not return a string.")
        return string_at(result.of.string.data, result.of.string.size)
    finally:
        c_api.wasmtime_component_val_delete(byref(result))
