"""Which bots sit where, and on which deal, in each match of an arena, a duel or a gauntlet."""

import hashlib
import itertools
import os
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cardhall.bots.runners.processes import RunSettings
from cardhall.gauntlet import Gauntlet
from cardhall.rules import Options

from .specs import BotSpec, distinct_names, read_spec


@dataclass(frozen=True)
class Series:
    """An arena: every group of bots meets, and every match has a new deal."""

    game: str
    options: Options
    sources: Sequence[str]
    """Each bot, as the user typed it."""
    seats: int
    seed: str
    save_to: Path | None = None
    settings: RunSettings = field(default_factory=RunSettings)

    @cached_property
    def specs(self) -> list[BotSpec]:
        return [read_spec(source) for source in self.sources]

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.specs)

    @cached_property
    def _groups(self) -> list[tuple[int, ...]]:
        return list(itertools.combinations(range(len(self.sources)), self.seats))

    def lineup(self, index: int) -> list[int]:
        """The bot in each seat. Each group of bots plays once in every rotation, and then the next group does."""
        block, shift = divmod(index, self.seats)
        table = list(self._groups[block % len(self._groups)])
        if self.seats > 2:
            # Attacks land on neighbours, so rotating alone would always aim one bot's at the same opponent.
            random.Random(block).shuffle(table)
        return table[shift:] + table[:shift]

    def match_seed(self, index: int) -> bytes:
        return hashlib.sha256(os.fsencode(f"{self.seed}:{index}")).digest()

    def match_name(self, index: int) -> str:
        return str(index + 1)

    def finished_bots(self, index: int) -> int:
        """How many of the first bots have no match from this one on."""
        return 0


class DuelSeries(Series):
    """Two bots take alternate seats. Each deal is played twice, and they swap seats for the second time."""

    def lineup(self, index: int) -> list[int]:
        return [(seat + index) % 2 for seat in range(self.seats)]

    def match_seed(self, index: int) -> bytes:
        return super().match_seed(index // 2)


@dataclass(frozen=True, kw_only=True)
class GauntletSeries(Series):
    """The sources are the entrants and then the opponents. One entrant plays all its matches before the next."""

    gauntlet: Gauntlet

    @property
    def entrants(self) -> int:
        return len(self.sources) - self.gauntlet.opponents

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.specs[: self.entrants]) + distinct_names(self.specs[self.entrants :])

    def lineup(self, index: int) -> list[int]:
        entrant, own_index = divmod(index, len(self.gauntlet))
        fixture = self.gauntlet.fixture(own_index)
        return [entrant if seat == fixture.seat else self.entrants + fixture.opponent for seat in range(self.seats)]

    def match_seed(self, index: int) -> bytes:
        return self.gauntlet.fixture(index % len(self.gauntlet)).seed

    def match_name(self, index: int) -> str:
        return str(index % len(self.gauntlet) + 1)

    def finished_bots(self, index: int) -> int:
        return index // len(self.gauntlet)
