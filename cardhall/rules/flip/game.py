"""The rules of Flip, at both paces."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Final, Self

from ..engine import Engine
from ..events import Event, private
from ..game import SEED_BYTES, Result, View, rank
from ..options import MAX_MOVES, Option, Options
from .cards import ACTIONS, CARDS, DECK, GOES_ON, NAMES, PLAYS, RANK_OF, show
from .sampling import recall_choices, sample_cards
from .shapes import FLIP_EVENTS, FlipView

ROW_SIZE: Final = 4
SEATS: Final = (0, 1)

_TYPED_SIGNS: Final = str.maketrans("♣♦♥♠♧♢♡♤,_-", "cdhscdhs   ", "!\ufeff\ufe0f")
_TYPED_PLAY: Final = re.compile(r"play (joker|10|[2-9ajqk]) ?([cdhs]?) (?:on )?(?:pile )?([01])")


class Flip(Engine):
    __slots__ = ("choices", "decks", "piles", "rows")

    slug = "flip"
    title = "Flip"
    min_seats = max_seats = 2
    known_options = (
        Option("pace", "live", "Whether actions land as they arrive, or both seats choose unseen.", ("live", "beats")),
        Option("identical", "rank", "What the two top cards must share for a call of Flip.", ("rank", "card")),
        MAX_MOVES,
    )
    rated_options = {"pace": "beats"}
    view_type = FlipView
    event_types = FLIP_EVENTS

    decks: list[bytearray]  # top card first
    rows: list[bytearray]
    piles: list[bytearray]  # top card last
    choices: list[str | None]  # made in this beat, by seat

    @classmethod
    def canonical(cls, typed: str) -> str:
        if typed in PLAYS:
            return typed
        text = super().canonical(typed.translate(_TYPED_SIGNS))
        play = _TYPED_PLAY.fullmatch(text)
        return play.expand(r"play \1\2 \3") if play else text

    @classmethod
    def is_race(cls, options: Options) -> bool:
        return bool(options["pace"] == "live")

    @classmethod
    def _deal(cls, seats: int, seed: bytes, options: Options) -> tuple[Self, list[Event]]:
        game = cls(seats, seed, options)
        deck = game._shuffled(DECK)
        game.decks = [deck[0::2], deck[1::2]]
        game.rows, game.piles, game.choices = [bytearray(), bytearray()], [bytearray(), bytearray()], [None, None]
        events: list[Event] = []
        for seat in SEATS:
            game._refill(seat, events)
        game._lay(events)
        game._settle(events)
        return game, events

    # What a seat may do

    @property
    def to_act(self) -> list[int]:
        if self.result is not None:
            return []
        return [seat for seat in SEATS if self.choices[seat] is None and self._can_move(seat)]

    def _can_move(self, seat: int) -> bool:
        return self._any_fits(self.rows[seat]) or self._tops_identical()

    def _any_fits(self, cards: bytearray) -> bool:
        first, second = self.piles
        return not (GOES_ON[first[-1]].isdisjoint(cards) and GOES_ON[second[-1]].isdisjoint(cards))

    def _tops_identical(self) -> bool:
        first, second = self.piles[0][-1], self.piles[1][-1]
        return RANK_OF[first] == RANK_OF[second] and (first == second or self.options["identical"] == "rank")

    def _find_legal(self, seat: int) -> list[str]:
        if self.choices[seat] is not None:
            return []
        legal = ["flip"] if self._tops_identical() else []
        for pile in SEATS:
            for card in GOES_ON[self.piles[pile][-1]].intersection(self.rows[seat]):
                legal.append(ACTIONS[pile][card])
        legal.sort()
        return legal

    def default_action(self, seat: int) -> str:
        return self.legal(seat)[0]

    def shown_action(self, action: str) -> str | None:
        """A choice is secret only while the other seat has yet to make its own."""
        return None if self.options["pace"] == "beats" and len(self.to_act) > 1 else action

    # What it does

    def _act(self, seat: int, action: str, events: list[Event]) -> None:
        if self.options["pace"] == "live":
            self._carry_out(seat, action, events)
        else:
            self.choices[seat] = action
            unseen = {"type": "chose", "seat": seat, "action": None}
            events.append(private(seat, {**unseen, "action": action}, unseen))
            if self.to_act:
                return
            self._resolve_beat(events)
        self._settle(events)

    def _resolve_beat(self, events: list[Event]) -> None:
        choices, self.choices = self.choices, [None, None]
        chosen = [(seat, action) for seat, action in enumerate(choices) if action]
        if len(chosen) == 2:
            chosen = sorted((chosen[seat] for seat in self._shuffled(SEATS)), key=lambda choice: choice[1] != "flip")
        events.append({"type": "beat_resolved", "actions": choices, "order": [seat for seat, _ in chosen]})
        for seat, action in chosen:
            self._carry_out(seat, action, events)
            if action == "flip" or not self.rows[seat]:
                break

    def _carry_out(self, seat: int, action: str, events: list[Event]) -> None:
        if action == "flip":
            self._call_flip(seat, events)
            return
        card, pile = PLAYS[action]
        fits = card in GOES_ON[self.piles[pile][-1]]
        events.append({"type": "placed" if fits else "missed", "seat": seat, "card": NAMES[card], "pile": pile})
        if fits:
            self.rows[seat].remove(card)
            self.piles[pile].append(card)
            self._refill(seat, events)

    def _call_flip(self, seat: int, events: list[Event]) -> None:
        loser, taken = 1 - seat, self.piles[0] + self.piles[1]
        self.decks[loser] += taken
        self.piles = [bytearray(), bytearray()]
        events.append({"type": "flip_called", "seat": seat, "target": loser, "cards": show(taken)})
        self._refill(loser, events)
        self._lay(events)

    def _refill(self, seat: int, events: list[Event]) -> None:
        row, deck = self.rows[seat], self.decks[seat]
        cards = deck[: ROW_SIZE - len(row)]
        if cards:
            del deck[: len(cards)]
            row += cards
            events.append({"type": "refilled", "seat": seat, "cards": show(cards)})

    def _lay(self, events: list[Event]) -> None:
        for seat in SEATS:
            from_row = not self.decks[seat]
            card = (self.rows if from_row else self.decks)[seat].pop(0)
            self.piles[seat].append(card)
            events.append({"type": "laid", "seat": seat, "card": NAMES[card], "from_row": from_row})

    def _settle(self, events: list[Event]) -> None:
        """Get a stuck table moving, and end the match if a seat is out. A row is empty only once its deck is."""
        first, second = self.rows
        while first and second:
            if self._any_fits(first + second) or self._tops_identical():
                return
            if self._any_fits(self.decks[0] + self.decks[1]):
                self._swap_rows(events)
            else:
                self._lay(events)
        self._end("won" if first or second else "drawn", events)

    def _swap_rows(self, events: list[Event]) -> None:
        for seat, row in enumerate(self.rows):
            events.append({"type": "row_swapped", "seat": seat, "cards": show(row)})
            self.decks[seat] += row
            row.clear()
            self._refill(seat, events)

    # The table

    def standing(self, ending: str) -> Result:
        left = [len(self.rows[seat]) + len(self.decks[seat]) for seat in SEATS]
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
        twin.decks = [self.decks[0][:], self.decks[1][:]]
        twin.rows = [self.rows[0][:], self.rows[1][:]]
        twin.piles = [self.piles[0][:], self.piles[1][:]]
        twin.choices = self.choices[:]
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
        return game

    @classmethod
    def sample(cls, seat: int, view: View, options: Options, events: Sequence[Event], rng: Random) -> Self:
        game = cls(len(SEATS), rng.randbytes(SEED_BYTES), options)
        game.rows = [bytearray(CARDS[name] for name in row) for row in view["rows"]]
        game.decks, game.piles = sample_cards(view, events, rng)
        game.choices = [None, None]
        for chooser, action in recall_choices(events).items():
            game.choices[chooser] = action or rng.choice(game._find_legal(chooser))
        return game
