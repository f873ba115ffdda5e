"""A clock made of fuel, so that a bot that watches the time stops at the same point on any machine."""

import time
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

_EPOCH = 1_700_000_000 * 10**9


class Clock:
    """A unit of fuel is a nanosecond."""

    def __init__(self, fuel_left: Callable[[], int]) -> None:
        self._fuel_left = fuel_left
        self._slept = self._when_empty = 0

    def start_turn(self, used: int, left: int) -> None:
        self._when_empty = used + left

    def nanoseconds(self, *_: object) -> int:
        return self._when_empty - self._fuel_left() + self._slept

    def seconds(self, *_: object) -> float:
        return self.nanoseconds() / 1e9

    def now(self) -> float:
        return (_EPOCH + self.nanoseconds()) / 1e9

    def sleep(self, seconds: float) -> None:
        self._slept += max(0, round(seconds * 1e9))

    def replacements(self) -> dict[Any, Any]:
        gmtime, asctime, strftime = time.gmtime, time.asctime, time.strftime

        def calendar_time(seconds: float | None = None) -> time.struct_time:
            return gmtime(self.now() if seconds is None else seconds)

        replaced: dict[Any, Any] = {
            time.time: self.now,
            time.time_ns: lambda: _EPOCH + self.nanoseconds(),
            time.sleep: self.sleep,
            time.get_clock_info: lambda name: SimpleNamespace(monotonic=name != "time", resolution=1e-9),
            time.gmtime: calendar_time,
            time.localtime: calendar_time,
            time.ctime: lambda seconds=None: asctime(calendar_time(seconds)),
            time.asctime: lambda moment=None: asctime(moment or calendar_time()),
            time.strftime: lambda pattern, moment=None: strftime(pattern, moment or calendar_time()),
        }
        for name in ("monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"):
            if hasattr(time, name):
                replaced |= {getattr(time, name): self.seconds, getattr(time, f"{name}_ns"): self.nanoseconds}
        return replaced
