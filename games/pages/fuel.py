"""The fuel that each hosted seat's moves used, for a replay."""

from collections.abc import Iterable
from typing import Any

_MOST = 2**53


def by_seat(records: Iterable[object]) -> list[dict[str, Any] | None]:
    """Each record is a seat's `hosted`, which may come from anyone's file."""
    return [_fuel(record) if isinstance(record, dict) else None for record in records]


def _fuel(hosted: dict[str, Any]) -> dict[str, Any] | None:
    allowance, thousands = hosted.get("allowance"), hosted.get("move_fuel")
    if isinstance(thousands, list) and all(type(n) is int and 0 <= n < _MOST for n in [allowance, *thousands]):
        return {"allowance": allowance, "thousands": thousands}
    return None
