"""Every function of WASI preview 1, so that any program links. Those that `System` lacks always fail."""

import threading
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import cache, partial

from wasmtime import Engine, FuncType, Linker, ValType

from .calls import System
from .memory import Errno, Refusal

MODULE = "wasi_snapshot_preview1"
# Each parameter is i for 32 bits, or I for 64. All but `proc_exit` return an error number.
SIGNATURES = {
    name: parameters
    for parameters, names in {
        "": "sched_yield",
        "i": "fd_close fd_datasync fd_sync proc_exit proc_raise",
        "ii": "args_get args_sizes_get clock_res_get environ_get environ_sizes_get fd_fdstat_get fd_fdstat_set_flags "
        "fd_filestat_get fd_prestat_get fd_renumber fd_tell random_get sock_shutdown",
        "iii": "fd_prestat_dir_name path_create_directory path_remove_directory path_unlink_file sock_accept",
        "iiii": "fd_read fd_write poll_oneoff",
        "iiiii": "path_filestat_get path_symlink sock_send",
        "iiiiii": "path_readlink path_rename sock_recv",
        "iiiiiii": "path_link",
        "iI": "fd_filestat_set_size",
        "iIi": "clock_time_get",
        "iII": "fd_allocate fd_fdstat_set_rights",
        "iIii": "fd_seek",
        "iIIi": "fd_advise fd_filestat_set_times",
        "iiiIi": "fd_pread fd_pwrite fd_readdir",
        "iiiiIIi": "path_filestat_set_times",
        "iiiiiIIii": "path_open",
    }.items()
    for name in names.split()
}
_MASKS = {"i": 2**32 - 1, "I": 2**64 - 1}

running: ContextVar[Callable[[str, Sequence[int]], int]] = ContextVar("running")
"""Each program has a thread of its own. This answers the calls of that thread's program."""


def call(system: System, name: str, arguments: Sequence[int]) -> int:
    """Gives the error number, or 0. wasmtime passes numbers as signed, and WASI means them unsigned."""
    if (function := getattr(system, name, None)) is None:
        return Errno.NOSYS.value
    try:
        function(*[number & _MASKS[kind] for number, kind in zip(arguments, SIGNATURES[name], strict=True)])
    except Refusal as refusal:
        return refusal.errno.value
    return 0


def _from_program(name: str, *arguments: int) -> int:
    return running.get()(name, arguments)


_defining = threading.Lock()  # wasmtime's table of host functions is not safe for two threads to add to


def linker_for(linked: Engine) -> Linker:
    with _defining:
        return _linker_for(linked)


@cache
def _linker_for(linked: Engine) -> Linker:
    linker = Linker(linked)
    for name, parameters in SIGNATURES.items():
        types = [ValType.i32() if kind == "i" else ValType.i64() for kind in parameters]
        results = [] if name == "proc_exit" else [ValType.i32()]
        linker.define_func(MODULE, name, FuncType(types, results), partial(_from_program, name))
    return linker
