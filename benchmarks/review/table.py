"""Single rounds between functions, and their reviews."""

import hashlib
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from functools import partial
from math import hypot
from random import Random
from typing import Any, NamedTuple

from cardhall.bots import Choose, house_bots
from cardhall.bots.turn import turn_at
from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.replay import Step, replay
from cardhall.review import Findings, Review
from cardhall.rules import Game
from cardhall.rules.uno.game import Uno


class Table(NamedTuple):
    game: type[Game]
    seats: int
    rules: Mapping[str, Any]

    def __str__(self) -> str:
        return f"{self.game.slug}, {self.seats} seats{', family rules' if self.rules else ''}"

    def bot(self, name: str) -> Choose:
        return house_bots(self.game.slug)[f"house:{name}"].choose

    def play(self, bots: Sequence[Choose], deal: str, watch: Callable[[Referee], None] | None = None) -> "Round":
        seed = hashlib.sha256(deal.encode()).digest()
        options = {**self.game.rated_options, **self.rules, **({"target_score": 1} if self.game.has_rounds else {})}
        referee, dealt = Referee.deal(self.game, self.seats, seed, options)
        if watch:
            watch(referee)
        entries = play_on(referee, [dealt], bots, seed)
        assert referee.result is not None
        return Round(self, seed, options, entries, wins(referee.result.ranks))


class Round(NamedTuple):
    table: Table
    seed: bytes
    options: Mapping[str, Any]
    entries: list[Entry]
    wins: list[float]

    def steps(self) -> Iterator[Step]:
        return replay(self.table.game, self.table.seats, self.seed, self.options, self.entries)

    def review(self, only: Container[int] | None = None) -> Review:
        findings = Findings()
        *_, game = findings.extend(self.steps(), only)
        return findings.review(game)


def play_on(referee: Referee, entries: list[Entry], bots: Sequence[Choose], seed: bytes) -> list[Entry]:
    """Seats that may act out of turn are asked first."""
    told: list[list[dict[str, Any]]] = [[] for _ in bots]

    def log(seat: int) -> list[dict[str, Any]]:
        told[seat] += [entry.told_to(seat) for entry in entries[len(told[seat]) :]]
        return told[seat]

    while not referee.over:
        due = referee.to_act
        for seat in [*(seat for seat in range(len(bots)) if seat not in due and referee.legal(seat)), due[0]]:
            if action := bots[seat](turn_at(referee, seat, seed, partial(log, seat))):
                entries.append(referee.move(seat, action, "player"))
                break
    return entries


def reshuffled(game: Uno, rng: Random) -> Uno:
    """A copy with the true hands, new lots, and the cards to be drawn in a new order."""
    twin = game.copy()
    twin.seed = rng.randbytes(32)
    hidden = len(game.draw_pile[:-1] if len(game.sides) > 1 else game.draw_pile)  # a back on show stays on top
    twin.draw_pile[:hidden] = rng.sample(game.draw_pile[:hidden], hidden)
    return twin


def wins(ranks: Sequence[int]) -> list[float]:
    return [(rank == 1) / ranks.count(1) for rank in ranks]


def mean_of_groups(groups: Collection[Sequence[float]]) -> tuple[float, float]:
    """The mean of all the values, and its 95% margin. Only the groups are independent, such as rounds or deals."""
    count = sum(map(len, groups))
    mean = sum(map(sum, groups)) / count
    return mean, 1.96 * hypot(*(sum(group) - mean * len(group) for group in groups)) / count
