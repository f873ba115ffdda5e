"""What anyone knows of Flip's hidden cards. Decks and piles grow at their ends and in the open, so those are known."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from ..events import Event
from ..game import SEED_BYTES, Tracker
from .cards import CARDS, DECK, NAMES
from .table import Table


class FlipTracker(Tracker):
    game: type[Table]
    _ends: Sequence[bytes] = (b"",) * 4  # the last cards put on each deck, then on each pile
    _chose: Event | None = None  # a choice that waits for the other seat's

    def deck(self, seat: int) -> list[frozenset[str]]:
        """For each card of a seat's deck, from the top down, the cards that it can be."""
        end = self._ends[seat]
        return [frozenset(self.unseen())] * (self._sizes[seat] - len(end)) + [frozenset([NAMES[card]]) for card in end]

    def unseen(self) -> Counter[str]:
        """The cards whose place is not known."""
        return Counter(NAMES[card] for card in self._unseen)

    def sample(self, rng: Random) -> Table:
        unseen = bytearray(sorted(self._unseen, key=lambda _: rng.random()))  # quicker than `shuffle`
        piles = []
        for end, size in zip(self._ends, self._sizes, strict=True):
            piles.append(unseen[: size - len(end)] + end)
            del unseen[: size - len(end)]
        game = self.game(2, rng.randbytes(SEED_BYTES), self.options)
        game.rows = [bytearray(row) for row in self._rows]
        game.decks, game.piles, game.choices = piles[:2], piles[2:], [None, None]
        game._survey()
        if chose := self._chose:
            game.choices[chose["seat"]] = chose["action"] or rng.choice(game._find_legal(chose["seat"]))
        return game

    def _read(self, events: Sequence[Event]) -> None:
        ends, view = list(self._ends), self.view
        for event in events:
            match event["type"]:
                case "placed":
                    ends[2 + event["pile"]] += _cards([event["card"]])
                case "laid":
                    ends[2 + event["seat"]] += _cards([event["card"]])
                case "row_swapped":
                    ends[event["seat"]] += _cards(event["cards"])
                case "flip_called":
                    ends[event["target"]] += _cards(event["cards"])
        if events:
            self._chose = events[-1] if events[-1]["type"] == "chose" else None
        for place, top in enumerate(view["tops"], start=2):  # the events may not reach back to these
            ends[place] = ends[place][:-1] + _cards([top])
        self._sizes = [*view["deck_counts"], *view["pile_counts"]]
        self._ends = [end[max(0, len(end) - size) :] for end, size in zip(ends, self._sizes, strict=True)]
        self._rows = [_cards(row) for row in view["rows"]]
        self._unseen = bytes((Counter(DECK) - Counter(chain(*self._ends, *self._rows))).elements())


def _cards(names: Sequence[str]) -> bytes:
    return bytes(CARDS[name] for name in names)
