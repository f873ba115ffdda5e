"""Running a bot in the sandbox, as a server that hosts it would."""

import logging
import threading
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from cardhall import sandbox
from cardhall.bots import Turn
from cardhall.bots.answers import Answer
from cardhall.bots.fuel import FuelUse, in_thousands
from cardhall.bots.runners import LoadError, Runner

logger = logging.getLogger(__name__)


@contextmanager
def _as_load_error(path: str) -> Iterator[None]:
    try:
        yield
    except sandbox.BadUpload as problem:
        raise LoadError(f"{path}: {problem}") from None
    except sandbox.SandboxUnavailable as problem:
        raise LoadError(str(problem)) from None


def read_code(path: str) -> sandbox.Upload:
    with _as_load_error(path):
        return sandbox.read_path(path)


def _local_runner() -> sandbox.PythonRunner:
    if find_spec("componentize_py") is None:
        raise LoadError("Building the sandbox's Python needs another package: pip install componentize-py")
    return sandbox.local_runner()


class SandboxRunner(Runner):
    """Each seat of each match gets a fresh instance. A Python bot runs on the runner that `python` gives."""

    def __init__(
        self,
        path: str,
        fuel: sandbox.FuelLimits,
        told_match: str | None = None,
        python: Callable[[], sandbox.PythonRunner] = _local_runner,
    ) -> None:
        self._code, self._fuel, self._told_match = read_code(path), fuel, told_match
        self._seats: dict[tuple[str, int], sandbox.SandboxedSeat] = {}
        notice = threading.Timer(3, logger.info, ["Getting the sandbox ready. The first time takes about a minute."])
        notice.start()
        try:
            with _as_load_error(path):
                self._python = python() if self._code.is_python else None
                self._program = sandbox.load_program(self._code, self._python)
        finally:
            notice.cancel()

    def seat(self, match: str, seat: int) -> sandbox.SandboxedSeat:
        if (match, seat) not in self._seats:
            self._seats[match, seat] = sandbox.SandboxedSeat(self._program, self._fuel)
        return self._seats[match, seat]

    def ask(self, turn: Turn) -> Answer:
        return self.seat(turn.match, turn.seat).ask(replace(turn, match=self._told_match) if self._told_match else turn)

    def record(self, match: str, seat: int, moved_at: Container[int]) -> tuple[dict[str, Any], FuelUse]:
        played = self.seat(match, seat)
        asks = list(zip(played.asked_at, played.fuel_by_turn, strict=True))
        hosted = {
            "code_hash": self._code.code_hash,
            "runner": self._python and self._python.sha256,
            "fuel": played.fuel_used,
            **self._fuel._asdict(),
            "passes": [seq for seq, _ in asks if seq not in moved_at],
            "move_fuel": [in_thousands(fuel) for seq, fuel in asks if seq in moved_at],
            "wasmtime": sandbox.WASMTIME_VERSION,
        }
        return {"hosted": hosted | {"match": self._told_match} if self._told_match else hosted}, played.fuel_so_far

    def forget(self, match: str, seat: int) -> None:
        # Not closed: another thread may be inside it. It is freed with its last reference.
        self._seats.pop((match, seat), None)
