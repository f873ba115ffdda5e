"""A match's time control: an allowance for each move, and a bank for the whole match."""

from dataclasses import dataclass
from functools import cached_property

from cardhall import match_json


@dataclass(frozen=True)
class Clock:
    move_seconds: float
    bank_seconds: float

    @cached_property
    def move_ms(self) -> int:
        return round(self.move_seconds * 1000)

    @cached_property
    def shown(self) -> match_json.Clock:
        return {"move_seconds": plain(self.move_seconds), "bank_seconds": plain(self.bank_seconds)}


def plain(seconds: float) -> float:
    """60 rather than 60.0, for clients whose JSON readers care."""
    return int(seconds) if seconds == int(seconds) else seconds


DEFAULT_CLOCK = Clock(60, 120)
TOURNAMENT_CLOCK = Clock(2, 20)
LEAST_RATED_CLOCK = Clock(1, 10)
