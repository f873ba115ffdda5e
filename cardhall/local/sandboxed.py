"""Running a bot in the sandbox, as a server that hosts it would."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from cardhall import sandbox
from cardhall.bots import Turn
from cardhall.bots.answers import Answer
from cardhall.bots.fuel import FuelUse, in_thousands
from cardhall.bots.runners import LoadError, Runner


@contextmanager
def as_load_error(path: str) -> Iterator[None]:
    try:
        yield
    except sandbox.BadUpload as problem:
        raise LoadError(f"{path}: {problem}") from None
    except sandbox.SandboxUnavailable as problem:
        raise LoadError(str(problem)) from None


def read_code(path: str) -> sandbox.Upload:
    with as_load_error(path):
        return sandbox.read_path(path)


class SandboxRunner(Runner):
    """Each seat of each match gets a fresh instance. Python runs on `python`, or else on a runner built here."""

    def __init__(
        self,
        path: str,
        python: sandbox.PythonRunner | None = None,
        fuel: sandbox.FuelLimits | None = None,
        told_match: str | None = None,
    ) -> None:
        self._code, self._fuel = read_code(path), fuel or sandbox.FuelLimits()
        self._told_match = told_match
        with as_load_error(path):
            self._python = (python or _local_runner()) if self._code.is_python else None
            self._program = sandbox.load_program(self._code, self._python)
        self._seats: dict[tuple[str, int], sandbox.SandboxedSeat] = {}

    def ask(self, turn: Turn) -> Answer:
        key = turn.match, turn.seat
        if key not in self._seats:
            self._seats[key] = sandbox.SandboxedSeat(self._program, self._fuel)
        return self._seats[key].ask(replace(turn, match=self._told_match) if self._told_match else turn)

    def fuel_use(self, match: str, seat: int) -> FuelUse:
        played = self._seats.get((match, seat))
        return played.fuel_so_far if played else FuelUse()

    def seat_fields(self, match: str, seat: int, moved_at: Container[int]) -> dict[str, Any]:
        played = self._seats.get((match, seat))
        asks = list(zip(played.asked_at, played.fuel_by_turn, strict=True)) if played else []
        hosted = {
            "code_hash": self._code.code_hash,
            "runner": self._python and self._python.sha256,
            "fuel": self.fuel_use(match, seat).total,
            **self._fuel._asdict(),
            "passes": [seq for seq, _ in asks if seq not in moved_at],
            "move_fuel": [in_thousands(fuel) for seq, fuel in asks if seq in moved_at],
            "wasmtime": sandbox.WASMTIME_VERSION,
        }
        return {"hosted": hosted | {"match": self._told_match} if self._told_match else hosted}

    def forget(self, match: str, seat: int) -> None:
        # Not closed: another thread may be inside it. It is freed with its last reference.
        self._seats.pop((match, seat), None)


def _local_runner() -> sandbox.PythonRunner:
    if find_spec("componentize_py") is None:
        raise LoadError("Building the sandbox's Python needs another package: pip install componentize-py")
    return sandbox.local_runner()
