"""Adding up a series of local matches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from cardhall.bots.fuel import FuelUse
from cardhall.stats.intervals import win_interval

from .arena import Played


@dataclass(slots=True)
class BotResults:
    bot: str
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    """1 for a win, split between the seats that share first place."""
    mistakes: int = 0
    moves: int = 0
    thinking: float = 0
    slowest: float = 0
    fuel: FuelUse = field(default_factory=FuelUse)

    @property
    def counts(self) -> tuple[int, int, int]:
        return self.wins, self.draws, self.losses

    @property
    def played(self) -> int:
        return sum(self.counts)

    @property
    def win_rate(self) -> float:
        return self.points / self.played if self.played else 0

    def describe(self) -> dict[str, Any]:
        return {
            "bot": self.bot,
            "played": self.played,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "win_rate": self.win_rate,
            "interval": list(win_interval(self.points, self.played)),
            "mistakes": self.mistakes,
            "moves": self.moves,
            "mean_move_ms": round(1000 * self.thinking / max(self.moves, 1), 4),
            "slowest_move_ms": round(1000 * self.slowest, 4),
            "fuel": self.fuel.summary(),
        }


class SeriesResults:
    def __init__(self, names: Sequence[str]) -> None:
        self.records = [BotResults(name) for name in names]
        self.matches = 0

    @property
    def moves(self) -> int:
        return sum(record.moves for record in self.records)

    def add(self, played: Played) -> None:
        self.matches += 1
        for number in set(played.lineup):
            record, points = self.records[number], played.points(number)
            record.wins += points == 1
            record.draws += 0 < points < 1
            record.losses += points == 0
            record.points += points
        for seat, number in enumerate(played.lineup):
            record = self.records[number]
            record.mistakes += sum(report.seat == seat for report in played.mistakes)
            record.moves += played.moves[seat]
            record.thinking += played.thinking[seat]
            record.slowest = max(record.slowest, played.slowest[seat])
            record.fuel = record.fuel.plus(played.fuel[seat])
