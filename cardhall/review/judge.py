"""Pricing one decision. A judge is given only a seat's turns, so it knows nothing that the seat didn't."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from math import sqrt
from statistics import fmean, variance
from typing import ClassVar, Final, NamedTuple

from cardhall.bots import Turn, house_bots
from cardhall.rules import Event, Game, Options

# Deals the hidden cards afresh, and gives the seat's chance of winning after each of these actions.
Trial = Callable[[Sequence[str]], Sequence[float]]

# The least loss that is believed, however many deals agree, since the judge's own values are not exact.
MARGIN: Final = 0.03
STANDARD_ERRORS: Final = 2.5
_DEALS_A_STEP: Final = 8


class Fault(NamedTuple):
    kind: str
    reason: str


class Judge(ABC):
    """One seat's judge. The master suggests a move, and fresh deals must then show that it is clearly better."""

    most_deals: ClassVar[int]
    careful_decisions: int
    """After this many in one round, a seat's decisions get a quicker look. Aimless play can make a round very long."""

    def __init__(self, game: type[Game], seat: int, options: Options) -> None:
        self.game, self.seat, self.options = game, seat, options
        self._entries_read = 0

    @classmethod
    @abstractmethod
    def chances(cls, game: Game) -> list[float]:
        """Each seat's chance of winning, with every hand known."""

    @classmethod
    @abstractmethod
    def caveats(cls, game: Game) -> list[str]:
        """Where this judge is weak at such a table."""

    @abstractmethod
    def trial(self, turn: Turn, played: str, careful: bool) -> Trial: ...

    @abstractmethod
    def explain(self, turn: Turn, played: str, best: str) -> Fault: ...

    def news(self, turn: Turn) -> list[Event]:
        """What the seat has been told since the last call."""
        unread, self._entries_read = turn.log[self._entries_read :], len(turn.log)
        return [event for entry in unread for event in entry["events"]]

    def suggest(self, turn: Turn, careful: bool) -> str | None:
        return house_bots(turn.game)["house:master" if careful else "house:tactician"].choose(turn)

    def price(self, turn: Turn, played: str, best: str, careful: bool) -> dict[str, float]:
        """What each legal action loses beside `best`. It is empty unless `played` clearly loses something."""
        trial, gaps = self.trial(turn, played, careful), []
        for deals in range(1, (self.most_deals if careful else _DEALS_A_STEP) + 1):
            better, own = trial([best, played])
            gaps.append(better - own)
            # Stopping early can only acquit, so that looking many times finds no more mistakes than looking once.
            if deals % _DEALS_A_STEP == 0 and fmean(gaps) + _error(gaps) < MARGIN:
                return {}
        if (loss := round(fmean(gaps), 4)) < max(MARGIN, STANDARD_ERRORS * _error(gaps)):
            return {}
        others = [action for action in turn.legal if action not in (best, played)]
        deals = self.most_deals // max(2, len(others)) if careful else 0
        rows = [trial([best, *others]) for _ in range(max(3, deals))] if others else []
        losses = {
            action: round(max(0, fmean(row[0] - row[place] for row in rows)), 4)
            for place, action in enumerate(others, start=1)
        }
        return {action: rough * (rough >= MARGIN) for action, rough in losses.items()} | {best: 0, played: loss}


def sharpened(chances: Sequence[float], sharpness: float) -> list[float]:
    """A sharpness above 1 makes a lead worth more."""
    odds = [chance**sharpness for chance in chances]
    return [each / sum(odds) for each in odds]


def _error(gaps: Sequence[float]) -> float:
    return sqrt(variance(gaps) / len(gaps))
