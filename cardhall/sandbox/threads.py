"""The threads that bots run on.

WebAssembly uses its thread's own stack, and wasmtime can turn deep recursion into a trap only if that stack is larger
than its limit. The size of a thread's stack depends on the system and on `ulimit`, unless we choose it.
"""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from . import limits

T = TypeVar("T")


class _Helpers(threading.local):
    seconds = 0.0
    """The CPU time that other threads have spent for this one."""


helpers = _Helpers()


def cpu_seconds() -> float:
    """Like `time.thread_time`, but it also counts the bots that this thread has waited for."""
    return time.thread_time() + helpers.seconds


@cache
def enlarge_stacks() -> frozenset[threading.Thread]:
    """Give every later thread a stack that a bot can run on. Returns the threads that began too early for that."""
    threading.stack_size(4 * limits.STACK_BYTES)
    return frozenset(threading.enumerate())


def on_large_stack(work: Callable[[], T]) -> T:
    """A worker calls `enlarge_stacks` before it starts its threads, so that they needn't hand the work over."""
    if threading.current_thread() not in enlarge_stacks():
        return work()
    result, seconds = _pool_of(os.getpid()).submit(_timed, work).result()
    helpers.seconds += seconds
    return result


@cache
def _pool_of(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_name_prefix="sandbox")


def _timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.thread_time()
    return work(), time.thread_time() - began
