"""The instances that this process keeps between turns. Losing one costs only time: see `rebuilding`."""

import mmap
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from cardhall.sandbox import SandboxedSeat

MOST_SEATS = 256
MOST_BYTES = 1024 * 1024 * 1024
IDLE_SECONDS = 600
# Those just kept are spared, or a process that is over its budget could never finish a rebuild.
SPARED_SECONDS = 0.1


@dataclass
class LiveSeat:
    sandboxed: SandboxedSeat
    asked_seq: int = 0
    """The position at which it was last asked."""
    kept_at: float = field(default=0, repr=False)


_lock = threading.Lock()
_kept: OrderedDict[tuple[str, int], LiveSeat] = OrderedDict()


def take(match_id: str, seat: int) -> LiveSeat | None:
    """The caller has it alone, and keeps it again only once what it was asked is saved."""
    with _lock:
        return _kept.pop((match_id, seat), None)


def keep(match_id: str, seat: int, live: LiveSeat) -> None:
    with _lock:
        live.kept_at = time.monotonic()
        _kept[match_id, seat] = live
        while (age := live.kept_at - next(iter(_kept.values())).kept_at) > SPARED_SECONDS and (
            age > IDLE_SECONDS or len(_kept) > MOST_SEATS or _resident_bytes() > MOST_BYTES
        ):
            _kept.popitem(last=False)[1].sandboxed.close()


def _resident_bytes() -> int:
    """wasmtime doesn't tell a component's memory, so this is the whole process's. It is 0 except on Linux."""
    with suppress(OSError):
        _, resident, shared, *_ = Path("/proc/self/statm").read_text().split()
        return (int(resident) - int(shared)) * mmap.PAGESIZE
    return 0
