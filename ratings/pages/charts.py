"""The geometry of plots and interval bars, in per cent of their boxes. Templates draw them as SVG."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from cardhall.stats.intervals import Estimate


class Point(NamedTuple):
    x: float
    y: float
    label: str


class Bar(NamedTuple):
    estimate: Estimate
    start: float
    width: float
    middle: float


@dataclass(frozen=True, slots=True)
class Scale:
    low: float
    high: float
    step: float

    @classmethod
    def around(cls, values: Iterable[float], least_step: float = 1) -> Self:
        """Round bounds that hold the values, about four round steps apart."""
        finite = [value for value in values if math.isfinite(value)] or [0]
        rough = max((max(finite) - min(finite)) / 4, least_step)
        unit = 10 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= rough)
        low = math.floor(min(finite) / step) * step
        return cls(low, max(math.ceil(max(finite) / step) * step, low + step), step)

    def place(self, value: float) -> float:
        return round(100 * (min(max(value, self.low), self.high) - self.low) / (self.high - self.low), 2)

    def ticks(self) -> list[float]:
        return [self.low + self.step * count for count in range(round((self.high - self.low) / self.step) + 1)]


class Plot(NamedTuple):
    points: list[Point]
    # Where each label goes.
    across: dict[str, float]
    up: dict[str, float]
    levels: dict[str, float]


def plot(points: Sequence[Point], levels: Mapping[str, float] | None = None) -> Plot:
    """A line through some points, with named levels drawn across it."""
    levels = levels or {}
    steps = Scale.around(point.x for point in points)
    across = Scale(steps.low, max(steps.low + 1, *(point.x for point in points)), steps.step)
    up = Scale.around([*(point.y for point in points), *levels.values()])

    def height(value: float) -> float:
        return round(100 - up.place(value), 2)

    return Plot(
        [Point(across.place(x), height(y), label) for x, y, label in points],
        {f"{tick:.0f}": across.place(tick) for tick in steps.ticks() if tick <= across.high},
        {f"{tick:.0f}": height(tick) for tick in up.ticks()},
        {label: height(value) for label, value in levels.items()},
    )


def bars(estimates: Sequence[Estimate | None]) -> list[Bar | None]:
    """On one scale, so that overlapping bars show who can't yet be told apart."""
    scale = Scale.around(bound for each in estimates if each for bound in (each.low, each.high))

    def bar(estimate: Estimate) -> Bar:
        start = scale.place(estimate.low)
        return Bar(estimate, start, round(scale.place(estimate.high) - start, 2), scale.place(estimate.value))

    return [bar(each) if each else None for each in estimates]
