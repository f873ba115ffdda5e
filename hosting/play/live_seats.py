"""The instances that this process keeps between turns. Losing one costs only time: see `rebuilding`."""

import mmap
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cardhall.sandbox import SandboxedSeat

MOST_SEATS = 256
MOST_BYTES = 1024 * 1024 * 1024
IDLE_SECONDS = 600


@dataclass
class LiveSeat:
    sandboxed: SandboxedSeat
    asked_seq: int = 0
    """The position at which it was last asked."""
    size: int = 0
    """How much the process grew during its slices. wasmtime doesn't tell a component's memory."""
    kept_at: float = 0


_lock = threading.Lock()
_kept: dict[tuple[str, int], LiveSeat] = {}  # oldest first


def take(match_id: str, seat: int) -> LiveSeat | None:
    """The caller has it alone, and keeps it again only once what it was asked is saved."""
    with _lock:
        return _kept.pop((match_id, seat), None)


def keep(match_id: str, seats: Mapping[int, LiveSeat], resident_before: int) -> None:
    """Short of memory, the largest go first, so that a bot that eats it doesn't cost the others their instances.

    This match's own stay and aren't counted, or it could never finish a rebuild.
    """
    now, resident = time.monotonic(), resident_bytes()
    with _lock:
        for live in seats.values():
            live.size += max(0, resident - resident_before) // len(seats)
            live.kept_at = now
        excess = resident - sum(live.size for live in seats.values()) - MOST_BYTES
        while _kept and excess > 0:
            excess -= _drop(max(_kept, key=lambda key: _kept[key].size))
        for key, live in list(_kept.items()):
            if len(_kept) + len(seats) <= MOST_SEATS and now - live.kept_at < IDLE_SECONDS:
                break
            _drop(key)
        _kept.update({(match_id, seat): live for seat, live in seats.items()})


def _drop(key: tuple[str, int]) -> int:
    live = _kept.pop(key)
    live.sandboxed.close()
    return live.size


def resident_bytes() -> int:
    """The process's own memory. Outside Linux it is 0, and only the count of instances is bounded."""
    with suppress(OSError):
        _, resident, shared, *_ = Path("/proc/self/statm").read_text().split()
        return (int(resident) - int(shared)) * mmap.PAGESIZE
    return 0
