"""Comparing a stored record with a replayed one, and naming the first place where they differ."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

T = TypeVar("T")
_KIND_NAMES = {int: "a whole number", str: "text", list: "a list", dict: "an object"}
_MISSING: Any = object()


class Mismatch(ValueError):
    """The record is not a true one. The message names the move or field that goes wrong, and may quote cards."""

    def __init__(self, message: str, summary: str = "it is not what the replay gives.") -> None:
        super().__init__(message)
        self.summary = summary
        """The same with no card in it, so that it can be said of a running match."""


def compare(found: Mapping[str, Any], expected: Mapping[str, Any], where: str = "") -> None:
    """Raises Mismatch. Fields that only `found` has are ignored, since a newer server may have added them."""
    for name, value in expected.items():
        # Tools that drop empty fields change nothing that matters.
        _compare_value(found.get(name, None if value is None else _MISSING), value, where + name)


def _compare_value(found: object, expected: object, path: str) -> None:
    if isinstance(expected, Mapping) and isinstance(found, Mapping):
        compare(found, expected, f"{path}.")
    elif isinstance(expected, list | tuple) and isinstance(found, list | tuple):
        for index, (item, wanted) in enumerate(zip(found, expected, strict=False)):
            _compare_value(item, wanted, f"{path}[{index}]")
        if len(found) != len(expected):
            raise Mismatch(f"{path}: its length is {len(found)}, but the replay gives {len(expected)}.")
    elif found != expected or isinstance(found, bool) != isinstance(expected, bool):
        raise Mismatch(f"{path}: it is {show(found)}, but the replay gives {show(expected)}.")


def field(source: Mapping[str, Any], name: str, kind: type[T], where: str = "") -> T:
    value = source.get(name, _MISSING)
    if not isinstance(value, kind) or isinstance(value, bool):
        raise Mismatch(f"{where}{name}: it is {show(value)}, and must be {_KIND_NAMES[kind]}.")
    return value


def show(value: object) -> str:
    if value is _MISSING:
        return "missing"
    if isinstance(value, Mapping | list | tuple):
        return "an object" if isinstance(value, Mapping) else "a list"
    text = json.dumps(value, default=str)
    return text if len(text) <= 80 else f"{text[:77]}..."
