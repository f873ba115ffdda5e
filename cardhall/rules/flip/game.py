"""The rules of Flip, at both paces."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Final, Self, cast

from ..engine import Engine
from ..events import Event, private
from ..game import Result, View, rank
from ..options import MAX_MOVES, Option, Options
from .cards import DECK, GOES_ON, NAMES, OPENINGS, PLAYS, Openings, show
from .shapes import FLIP_EVENTS, FlipView
from .tracker import FlipTracker

ROW_SIZE: Final = 4
SEATS: Final = (0, 1)

_TYPED_SIGNS: Final = str.maketrans("♣♦♥♠♧♢♡♤,_-", "cdhscdhs   ", "!\ufeff\ufe0f")
_TYPED_PLAY: Final = re.compile(r"play (joker|10|[2-9ajqk]) ?([cdhs]?) (?:on )?(?:pile )?([01])")


class Flip(Engine):
    __slots__ = ("_identical", "_movers", "_open", "choices", "decks", "piles", "rows")

    slug = "flip"
    title = "Flip"
    min_seats = max_seats = 2
    known_options = (
        Option(
            "pace",
            "live",
            "Whether actions land as they arrive, or both seats choose unseen.",
            ("live", "beats"),
            choice_labels={"live": "A live race", "beats": "In beats"},
        ),
        Option(
            "identical",
            "rank",
            "What the two top cards must share for a call of Flip.",
            ("rank", "card"),
            label="Call Flip on",
            choice_labels={"rank": "The same rank", "card": "The same rank and suit"},
        ),
        MAX_MOVES,
    )
    rated_options = {"pace": "beats"}
    view_type = FlipView
    event_types = FLIP_EVENTS
    pitch = "No turns. One up or one down, as fast as you can see it."
    showcase = ("9c", "10d", "joker", "qs", "kh")
    bots_path = "cardhall.rules.flip.bots:BOTS"
    observer_path = "cardhall.rules.flip.observer:FlipObserver"
    secrets_path = "cardhall.rules.flip.secrets:FlipSecrets"
    words_path = "cardhall.rules.flip.words:FlipWords"

    decks: list[bytearray]  # top card first
    rows: list[bytearray]
    piles: list[bytearray]  # top card last
    choices: list[str | None]  # made in this beat, by seat
    # These follow from the rest, by `_survey`.
    _open: Openings
    _identical: bool
    _movers: tuple[int, ...]

    @classmethod
    def every_action(cls) -> list[str]:
        return sorted(["flip", *PLAYS])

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

    def shown_action(self, action: str) -> str | None:
        """A choice is secret only while the other seat has yet to make its own."""
        return None if self.options["pace"] == "beats" and len(self.to_act) > 1 else action

    # What it does

    def _act(self, seat: int, action: str, events: list[Event]) -> None:
        if self.options["pace"] == "beats":
            self._choose(seat, action, events)
        elif action == "flip":
            self._call_flip(seat, events)
        else:
            self._place(seat, action, events)
        self._settle(events)

    def _choose(self, seat: int, action: str, events: list[Event]) -> None:
        self.choices[seat] = action
        unseen = {"type": "chose", "seat": seat, "action": None}
        events.append(private(seat, {**unseen, "action": action}, unseen))
        if len(self._movers) == 1 or all(self.choices):
            self._resolve_beat(events)

    def _resolve_beat(self, events: list[Event]) -> None:
        choices, self.choices = self.choices, [None, None]
        chosen = [(seat, action) for seat, action in enumerate(choices) if action]
        if len(chosen) == 2:
            chosen = sorted((chosen[seat] for seat in self._shuffled(SEATS)), key=lambda choice: choice[1] != "flip")
        events.append({"type": "beat_resolved", "actions": choices, "order": [seat for seat, _ in chosen]})
        for seat, action in chosen:
            if action == "flip":
                self._call_flip(seat, events)
                return
            card, pile = PLAYS[action]
            if card not in GOES_ON[self.piles[pile][-1]]:
                events.append({"type": "missed", "seat": seat, "card": NAMES[card], "pile": pile})
                return
            self._place(seat, action, events)
            if not self.rows[seat]:
                return

    def _place(self, seat: int, action: str, events: list[Event]) -> None:
        card, pile = PLAYS[action]
        events.append({"type": "placed", "seat": seat, "card": NAMES[card], "pile": pile})
        row, deck = self.rows[seat], self.decks[seat]
        row.remove(card)
        self.piles[pile].append(card)
        if deck:
            drawn = deck.pop(0)
            row.append(drawn)
            events.append({"type": "refilled", "seat": seat, "cards": [NAMES[drawn]]})

    def _call_flip(self, seat: int, events: list[Event]) -> None:
        loser, taken = 1 - seat, self.piles[0] + self.piles[1]
        self.decks[loser] += taken
        self.piles = [bytearray(), bytearray()]
        events.append({"type": "flip_called", "seat": seat, "target": loser, "cards": show(taken)})
        self._refill(loser, events)
        self._lay(events)

    def _refill(self, seat: int, events: list[Event]) -> None:
        row, deck = self.rows[seat], self.decks[seat]
        wanted = ROW_SIZE - len(row)
        if cards := deck[:wanted]:
            del deck[:wanted]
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
            if self._survey():
                return
            if self._open.cards.isdisjoint(self.decks[0] + self.decks[1]):
                self._lay(events)
            else:
                self._swap_rows(events)
        self._end("won" if first or second else "drawn", events)

    def _swap_rows(self, events: list[Event]) -> None:
        for seat in SEATS:
            row, deck = self.rows[seat], self.decks[seat]
            events.append({"type": "row_swapped", "seat": seat, "cards": show(row)})
            deck += row
            row.clear()
            self._refill(seat, events)

    # The table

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
        twin.decks = [self.decks[0][:], self.decks[1][:]]
        twin.rows = [self.rows[0][:], self.rows[1][:]]
        twin.piles = [self.piles[0][:], self.piles[1][:]]
        twin.choices = self.choices[:]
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

    @classmethod
    def sample(cls, seat: int, view: View, options: Options, events: Sequence[Event], rng: Random) -> Self:
        return cast(Self, cls.tracker(seat, options).after(events, view).sample(rng))

    @classmethod
    def tracker(cls, seat: int, options: Options) -> FlipTracker:
        return FlipTracker(cls, seat, options)
