"""A Flip table: where the cards are, what they allow, and what the seats see of them."""

from collections.abc import Mapping
from typing import Any, Final, Self

from ..engine import Engine
from ..game import Result, View, rank
from .cards import NAMES, OPENINGS, Openings, show

SEATS: Final = (0, 1)


class Table(Engine):
    decks: list[bytearray]  # top card first
    rows: list[bytearray]
    piles: list[bytearray]  # top card last
    choices: list[str | None]  # made in this beat, by seat
    # These follow from the rest, by `_survey`.
    _open: Openings
    _identical: bool
    _movers: tuple[int, ...]

    @property
    def to_act(self) -> list[int]:
        if self.result is not None:
            return []
        first, second = self.choices
        # A beat is left open only when both can move and one has chosen.
        return [1] if first else [0] if second else [*self._movers]

    def _survey(self) -> tuple[int, ...]:
        """Work out what the top cards allow, and give the seats that can move."""
        first, second = self.piles
        self._open = allowed = OPENINGS[first[-1]][second[-1]]
        self._identical = allowed.same_rank and (first[-1] == second[-1] or self.options["identical"] == "rank")
        if self._identical:
            self._movers = SEATS
        elif allowed.cards.isdisjoint(self.rows[0]):
            self._movers = () if allowed.cards.isdisjoint(self.rows[1]) else (1,)
        else:
            self._movers = (0,) if allowed.cards.isdisjoint(self.rows[1]) else SEATS
        return self._movers

    def _find_legal(self, seat: int) -> list[str]:
        if self.choices[seat] is not None:
            return []
        legal = ["flip"] if self._identical else []
        plays = self._open.plays
        for card in self.rows[seat]:
            if plays[card] and plays[card][0] not in legal:
                legal += plays[card]
        legal.sort()
        return legal

    def cards_left(self) -> list[int]:
        return [len(self.rows[0]) + len(self.decks[0]), len(self.rows[1]) + len(self.decks[1])]

    def standing(self, ending: str) -> Result:
        left = self.cards_left()
        return Result(rank([-count for count in left]), left, ending)

    def view(self, seat: int | None) -> View:
        rows, piles, decks = self.rows, self.piles, self.decks
        return {
            "rows": [show(rows[0]), show(rows[1])],
            "tops": [NAMES[piles[0][-1]], NAMES[piles[1][-1]]],
            "pile_counts": [len(piles[0]), len(piles[1])],
            "deck_counts": [len(decks[0]), len(decks[1])],
        }

    def copy(self) -> Self:
        twin = super().copy()
        twin.decks = [self.decks[0].copy(), self.decks[1].copy()]
        twin.rows = [self.rows[0].copy(), self.rows[1].copy()]
        twin.piles = [self.piles[0].copy(), self.piles[1].copy()]
        twin.choices = self.choices.copy()
        twin._open, twin._identical, twin._movers = self._open, self._identical, self._movers
        return twin

    def save(self) -> dict[str, Any]:
        cards = [cards.hex() for cards in (*self.decks, *self.rows, *self.piles)]
        return super().save() | {"cards": cards, "choices": self.choices[:]}

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        game = super().load(saved)
        cards = [bytearray.fromhex(text) for text in saved["cards"]]
        game.decks, game.rows, game.piles = cards[0:2], cards[2:4], cards[4:6]
        game.choices = saved["choices"][:]
        game._survey()
        return game
