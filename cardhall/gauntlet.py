"""The gauntlet: every entrant plays the same opponents on the same deals, from each seat.

The server and `cardhall gauntlet` both take their matches and their marks from here, so the two agree to the point.
"""

import hmac
import math
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .bots import house_bots
from .stats.elo import pair_score
from .stats.intervals import Estimate
from .stats.shares import lead_on_deals, share_of_deals

SHARED_DEAL = "shared-deal"
"""What a sandboxed bot is told as `turn.match` when others play its deal too. A real id could change its moves."""

_DEFAULT_MATCHES = 400
# Points are added and stored as whole parts of 1/5040, which any table divides. Floats would break ties by chance.
PARTS = 5040


def new_seed() -> str:
    return secrets.token_hex(32)


def read_seed(typed: str) -> str:
    """Raises ValueError."""
    if not re.fullmatch("[0-9a-f]{64}", seed := typed.strip().lower()):
        raise ValueError("A gauntlet's seed is 64 hex digits (0 to 9 and a to f). Leave it out to get a random one.")
    return seed


def deal_seed(seed: str, deal: int) -> bytes:
    """The match seed of one deal. It is an HMAC, so one match's seed tells nothing of the other deals."""
    return hmac.digest(bytes.fromhex(seed), b"deal:%d" % deal, "sha256")


def default_opponents(game: str) -> list[str]:
    return [name for name, bot in house_bots(game).items() if bot.quick and name != "house:random"]


def default_matches(opponents: int, seats: int = 2) -> int:
    """Against each opponent: whole deals, an even number, and about 400 in all, which gives a share to ±5 points."""
    step = math.lcm(2, seats)
    return step * max(1, _DEFAULT_MATCHES // (opponents * step))


class Fixture(NamedTuple):
    """One of the matches that every entrant plays."""

    deal: int
    opponent: int
    """Its place in the list of opponents. It takes every seat but the entrant's."""
    seat: int
    seed: bytes

    def points(self, ranks: Sequence[int]) -> float:
        """The entrant's points for these ranks. A match is worth one, shared out over the other seats."""
        scores = [pair_score(ranks[self.seat], rank) for seat, rank in enumerate(ranks) if seat != self.seat]
        return sum(scores) / len(scores)


class Score(NamedTuple):
    """An entrant's result in some of its matches."""

    played: int
    points: float
    share: Estimate
    by_deal: dict[int, float]
    """Its share of each deal that it has played."""

    @property
    def clearly_beaten(self) -> bool:
        """Of the score against one opponent. At any size of table, a bot as good as it takes half of the points."""
        return self.share.low > 0.5


class Mark(NamedTuple):
    total: Score
    against: list[Score]
    """In the order of the opponents."""

    def lead_over(self, other: "Mark") -> Estimate:
        """Compared deal by deal, so that luck which the two had in common drops out."""
        ours, theirs = self.total.by_deal, other.total.by_deal
        leads = [share - theirs[deal] for deal, share in ours.items() if deal in theirs]
        return lead_on_deals(leads, min(self.total.played, other.total.played) / max(1, len(ours), len(theirs)))


@dataclass(frozen=True)
class Gauntlet:
    """Every opponent is met on the same deals, so a result against one doesn't depend on who the others are."""

    seed: str
    opponents: int
    matches: int
    """Against each opponent."""
    seats: int = 2

    def __post_init__(self) -> None:
        if self.opponents < 1:
            raise ValueError("A gauntlet needs at least one opponent.")
        if self.matches < 1 or self.matches % self.seats:
            above = self.seats * (max(0, self.matches) // self.seats + 1)
            raise ValueError(
                f"Each deal is played from all {self.seats} seats, so the matches against each opponent must be a "
                f"multiple of {self.seats}, such as {above}, not {self.matches}."
            )

    def __len__(self) -> int:
        """The matches that one entrant plays."""
        return self.opponents * self.matches

    def fixture(self, index: int) -> Fixture:
        """Counted from 0. One deal is played against every opponent, from every seat, before the next."""
        deal, opponent, seat = self._place(index)
        return Fixture(deal, opponent, seat, deal_seed(self.seed, deal))

    def mark(self, points: Mapping[int, float]) -> Mark:
        """From an entrant's points in each fixture that it has played so far, by index."""
        against: list[list[tuple[int, int]]] = [[] for _ in range(self.opponents)]
        for index, won in points.items():
            deal, opponent, _ = self._place(index)
            against[opponent].append((deal, round(won * PARTS)))
        return Mark(_score(each for results in against for each in results), [_score(each) for each in against])

    def _place(self, index: int) -> tuple[int, int, int]:
        deal, rest = divmod(index, self.opponents * self.seats)
        return deal, rest // self.seats, rest % self.seats


def _score(results: Iterable[tuple[int, int]]) -> Score:
    deals: dict[int, list[int]] = {}
    for deal, parts in results:
        deals.setdefault(deal, []).append(parts)
    played, points = sum(map(len, deals.values())), sum(map(sum, deals.values())) / PARTS
    by_deal = {deal: sum(parts) / (PARTS * len(parts)) for deal, parts in sorted(deals.items())}
    _, low, high = share_of_deals(list(by_deal.values()), played / max(1, len(deals)))
    share = points / max(1, played)  # which differs from the mean of the deals while one is half played
    return Score(played, points, Estimate(share, min(low, share), max(high, share)), by_deal)


def ranks(marks: Sequence[Mark]) -> list[int]:
    """By points, from 1. Equal points share a rank."""
    points = sorted((mark.total.points for mark in marks), reverse=True)
    return [points.index(mark.total.points) + 1 for mark in marks]


def too_close(marks: Sequence[Mark]) -> list[list[int]]:
    """For each mark, the places in `marks` of the others that it can't be told apart from."""
    close: list[list[int]] = [[] for _ in marks]
    for one, mark in enumerate(marks):
        for other in range(one):
            lead = mark.lead_over(marks[other])
            if lead.low <= 0 <= lead.high:
                close[one].append(other)
                close[other].append(one)
    return close
