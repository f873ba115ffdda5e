"""A match's time control: an allowance for each move, and a bank for the whole match."""

from typing import NamedTuple


class Clock(NamedTuple):
    move_seconds: float
    bank_seconds: float

    @property
    def move_ms(self) -> int:
        return round(self.move_seconds * 1000)

    def shown(self) -> dict[str, float]:
        return {"move_seconds": plain(self.move_seconds), "bank_seconds": plain(self.bank_seconds)}


def plain(seconds: float) -> float:
    """60 rather than 60.0, for clients whose JSON readers care."""
    return int(seconds) if seconds == int(seconds) else seconds


DEFAULT_CLOCK = Clock(60, 120)
TOURNAMENT_CLOCK = Clock(2, 20)
LEAST_RATED_CLOCK = Clock(1, 10)
