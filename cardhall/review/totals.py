"""One bot's mistakes, added up over many matches."""

from collections.abc import Mapping
from typing import Any

from .shapes import SeatReview


class Totals:
    def __init__(self) -> None:
        self.decisions = 0
        self._kinds: dict[str, dict[str, Any]] = {}

    def add(self, seat: SeatReview, where: Mapping[str, object]) -> None:
        """`where` says how to find the match again, and becomes part of each example that is taken from it."""
        self.decisions += seat["decisions"]
        for found in seat["kinds"]:
            total = self._kinds.setdefault(found["kind"], {"kind": found["kind"], "count": 0, "loss": 0})
            total["count"] += found["count"]
            total["loss"] = round(total["loss"] + found["loss"], 4)
            if "example" not in total or found["worst"] > total["example"]["loss"]:
                total["example"] = {**where, "move": found["move"], "best": found["best"], "loss": found["worst"]}

    @property
    def kinds(self) -> list[dict[str, Any]]:
        """`{kind, count, loss, example}`, costliest first. The example is the worst of its kind."""
        return sorted(self._kinds.values(), key=lambda total: -total["loss"])

    @property
    def loss(self) -> float:
        """The mean for a decision."""
        return float(round(sum(total["loss"] for total in self._kinds.values()) / max(1, self.decisions), 5))
