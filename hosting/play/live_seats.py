"""The instances that this process keeps between turns. Losing one costs only time.

An instance depends only on its code and its messages. So after a worker dies, or when a match moves to another, the
bot catches up to the same memory, the same bank and the same fuel as if nothing had happened.
"""

import mmap
import threading
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cardhall.bots.asking import Decision, ask
from cardhall.bots.turn import turn_at
from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.replay import replay
from cardhall.sandbox import SandboxedSeat
from games.models import Match
from games.storage import logs

MOST_SEATS = 256
MOST_BYTES = 1024 * 1024 * 1024
IDLE_SECONDS = 600


@dataclass
class LiveSeat:
    sandboxed: SandboxedSeat
    size: int = 0
    """How much the process grew during its slices. wasmtime doesn't tell a component's memory."""
    kept_at: float = 0

    def ask(self, match: Match, referee: Referee, seat: int, unsent: Iterable[Entry]) -> Decision:
        """`unsent` is the log after `sandboxed.asked_seq`."""
        log = [entry.told_to(seat) for entry in unsent]
        hosted = match.seat_states[seat].hosted
        name = hosted.get("match", match.id) if hosted else match.id
        return ask(self.sandboxed, turn_at(referee, seat, bytes.fromhex(match.seed), lambda: log, name))

    def catch_up(self, match: Match, seat: int, until: float) -> None:
        """Ask it again what the seat was asked: at least once, and until `time.monotonic()` passes `until`."""
        state, log, seed = match.seat_states[seat], logs.read(match), bytes.fromhex(match.seed)
        assert state.hosted is not None
        moved_at = {entry.seq - 1 for entry in log if entry.kind == "move" and entry.seat == seat}
        asks, seats = moved_at.union(state.hosted["passes"]), len(match.seat_states)
        for referee, entry, _ in replay(match.rules, seats, seed, match.options, log[: state.asked_seq]):
            if entry.seq > self.sandboxed.asked_seq and entry.seq in asks:
                self.ask(match, referee, seat, log[self.sandboxed.asked_seq : entry.seq])
                if time.monotonic() > until:
                    return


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
