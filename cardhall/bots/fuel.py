"""Adding up the fuel that a bot's turns use in the sandbox."""

from typing import NamedTuple, TypedDict


class FuelSummary(TypedDict):
    """The fuel that one turn uses, beside what each turn is allowed."""

    mean: int
    most: int
    allowance: int


class FuelUse(NamedTuple):
    allowance: int = 0
    turns: int = 0
    total: int = 0
    most: int = 0

    def plus(self, other: "FuelUse") -> "FuelUse":
        allowance, most = max(self.allowance, other.allowance), max(self.most, other.most)
        return FuelUse(allowance, self.turns + other.turns, self.total + other.total, most)

    def summary(self) -> FuelSummary | None:
        """None for a bot that has played no turn in the sandbox."""
        if not self.turns:
            return None
        return {"mean": round(self.total / self.turns), "most": self.most, "allowance": self.allowance}


def millions(fuel: int) -> str:
    return f"{fuel / 10**6:,.{1 if fuel < 10**8 else 0}f}"


def describe_fuel(fuel: FuelSummary) -> str:
    return (
        f"A turn used {millions(fuel['mean'])} million fuel on average and {millions(fuel['most'])} million at most. "
        f"Each turn is allowed {millions(fuel['allowance'])} million."
    )


def in_thousands(fuel: int) -> int:
    """As a match records each move's, to keep the record small."""
    return -(-fuel // 1000)
