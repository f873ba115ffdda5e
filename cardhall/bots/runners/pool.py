"""Several copies of a bot that thinks about one turn at a time, so that it can play several matches at once."""

import threading
import time
from collections import Counter
from collections.abc import Sequence

from ..answers import Answer
from ..turn import Turn
from .base import Runner


class RunnerPool(Runner):
    """A match stays with one copy, which may remember it. A copy starts only when the earlier ones have matches."""

    def __init__(self, runners: Sequence[Runner]) -> None:
        self._runners = runners
        self._in_use = [threading.Lock() for _ in runners]
        self._assigned: dict[tuple[str, int], int] = {}
        self._assigning = threading.Lock()

    def start(self) -> None:
        self._runners[0].start()

    def ask(self, turn: Turn) -> Answer:
        began, index = time.monotonic(), self._assign((turn.match, turn.seat))
        with self._in_use[index]:
            if turn.time_left is not None:
                turn.time_left = max(0, turn.time_left - (time.monotonic() - began))
            return self._runners[index].ask(turn)

    def forget(self, match: str, seat: int) -> None:
        with self._assigning:
            index = self._assigned.pop((match, seat), None)
        if index is not None:
            self._runners[index].forget(match, seat)

    def close(self) -> None:
        for runner in self._runners:
            runner.close()

    def _assign(self, key: tuple[str, int]) -> int:
        with self._assigning:
            if key not in self._assigned:
                matches = Counter(self._assigned.values())
                self._assigned[key] = min(range(len(self._runners)), key=matches.__getitem__)
            return self._assigned[key]
