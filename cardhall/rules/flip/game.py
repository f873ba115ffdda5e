"""The rules of Flip, at both paces."""

import re
from typing import Final, Self

from ..events import Event, private
from ..options import MAX_MOVES, Option, Options
from .cards import DECK, GOES_ON, NAMES, PLAYS, show
from .shapes import FLIP_EVENTS, FlipView
from .table import SEATS, Table
from .tracker import FlipTracker

ROW_SIZE: Final = 4

_TYPED_SIGNS: Final = str.maketrans("♣♦♥♠♧♢♡♤,_-", "cdhscdhs   ", "!\ufeff\ufe0f")
_TYPED_PLAY: Final = re.compile(r"play (joker|10|[2-9ajqk]) ?([cdhs]?) (?:on )?(?:pile )?([01])")


class Flip(Table):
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
    bots_path = "cardhall.bots.flip:BOTS"
    observer_path = "cardhall.rules.flip.observer:FlipObserver"
    judge_path = "cardhall.review.flip:FlipJudge"
    words_path = "cardhall.rules.flip.words:FlipWords"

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

    def shown_action(self, action: str) -> str | None:
        """A choice is secret only while the other seat has yet to make its own."""
        return None if self.options["pace"] == "beats" and len(self.to_act) > 1 else action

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

    @classmethod
    def tracker(cls, seat: int, options: Options) -> FlipTracker:
        return FlipTracker(cls, seat, options)
