"""What anyone knows of Flip's hidden cards. Decks and piles grow at their ends and in the open, so those are known."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from random import Random

from ..events import Event
from ..game import SEED_BYTES, Tracker
from .cards import CARDS, DECK, NAMES
from .table import Table


class FlipTracker(Tracker):
    game: type[Table]
    _ends: Sequence[Sequence[str]] = ((), (), (), ())  # the last cards put on each deck, then on each pile
    _chose: Event | None = None  # a choice that waits for the other seat's

    def deck(self, seat: int) -> list[frozenset[str]]:
        """For each card of a seat's deck, from the top down, the cards that it can be."""
        return [frozenset(NAMES[card] for card in cards) for cards in self.possible()[seat]]

    def unseen(self) -> Counter[str]:
        """The cards whose place is not known."""
        return Counter(NAMES[card] for card in self._known[1])

    def possible(self) -> list[list[frozenset[int]]]:
        ends, unseen = self._known
        piles = [
            [frozenset(unseen)] * (size - len(end)) + [frozenset([card]) for card in end]
            for end, size in zip(ends, self._sizes, strict=True)
        ]
        rows = [[frozenset([CARDS[name]]) for name in row] for row in self.view["rows"]]
        return [*piles[:2], *rows, *piles[2:]]

    def sample(self, rng: Random) -> Table:
        ends, unseen = self._known
        unseen = bytearray(sorted(unseen, key=lambda _: rng.random()))  # quicker than `shuffle`
        piles = []
        for end, size in zip(ends, self._sizes, strict=True):
            piles.append(unseen[: size - len(end)] + end)
            del unseen[: size - len(end)]
        game = self.game(2, rng.randbytes(SEED_BYTES), self.options)
        game.rows = [bytearray(CARDS[name] for name in row) for row in self.view["rows"]]
        game.decks, game.piles, game.choices = piles[:2], piles[2:], [None, None]
        game._survey()
        if chose := self._chose:
            game.choices[chose["seat"]] = chose["action"] or rng.choice(game._find_legal(chose["seat"]))
        return game

    def _read(self, events: Sequence[Event]) -> None:
        vars(self).pop("_known", None)
        ends = [list(end) for end in self._ends]
        for event in events:
            match event["type"]:
                case "placed":
                    ends[2 + event["pile"]].append(event["card"])
                case "laid":
                    ends[2 + event["seat"]].append(event["card"])
                case "row_swapped":
                    ends[event["seat"]] += event["cards"]
                case "flip_called":
                    ends[event["target"]] += event["cards"]
        self._ends = [end[max(0, len(end) - size) :] for end, size in zip(ends, self._sizes, strict=True)]
        if events:
            self._chose = events[-1] if events[-1]["type"] == "chose" else None

    @property
    def _sizes(self) -> list[int]:
        return [*self.view["deck_counts"], *self.view["pile_counts"]]

    @cached_property
    def _known(self) -> tuple[list[bytearray], bytearray]:
        """The known end of each deck and pile, and the cards that are in none of them nor in a row."""
        ends = [bytearray(CARDS[name] for name in end) for end in self._ends]
        for pile, top in zip(ends[2:], self.view["tops"], strict=True):
            pile[-1:] = [CARDS[top]]
        seen = Counter(chain(*ends, (CARDS[name] for row in self.view["rows"] for name in row)))
        return ends, bytearray((Counter(DECK) - seen).elements())
