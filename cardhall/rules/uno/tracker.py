"""What one seat knows of the cards in an UNO game: for each, what it can still be."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from random import Random
from typing import Self

from ..events import Event
from ..game import SEED_BYTES, Tracker
from ..matching import bits, match
from .candidates import Contradiction, Dealer
from .recall import Recall, since_last
from .table import Table

# What each other seat is thought to hold: for some of its cards, the cards that each may be. Surest first.
Holdings = Mapping[int, Sequence[frozenset[int]]]
Faces = list[frozenset[str]]


class UnoTracker(Tracker):
    """Events that fit no deal, as from another match, are dropped, and the view alone is followed."""

    game: type[Table]
    _recall: Recall | None = None  # of the events alone, so that it is the same however they were fed in

    def hand(self, seat: int, back: bool = False) -> Faces:
        """For each card of a seat, the faces in play that it can have, or with `back`, the faces not in play."""
        return self._faces(self._now.hands[seat], back)

    def draw_pile(self, back: bool = False) -> Faces:
        """The same for the draw pile, from the top down."""
        return self._faces(self._now.draw_pile[::-1], back)

    def discard_pile(self, back: bool = False) -> Faces:
        """The same for the discard pile, from the top down."""
        return self._faces(self._now.discard[::-1], back)

    def masks(self) -> list[list[int]]:
        """For speed: the draw pile and the discard pile from the bottom up, then each hand.

        Bit n is set if the card can be card n of the deck. Of cards that look alike, a known one takes one bit.
        """
        now, masks = self._now, self._tight_masks
        return [[masks[slot] for slot in pile] for pile in (now.draw_pile, now.discard, *now.hands)]

    def assuming(self, hunches: Holdings) -> Self:
        """A tracker to sample from that also takes these guesses as true, as far as they fit what is known."""
        now = self._now.copy()
        masks = now.candidates.masks
        for seat, guesses in hunches.items():
            slots = now.hands[seat][:]
            for guess in guesses[: len(slots)]:
                mask = sum(1 << card for card in guess)
                slot = max(slots, key=lambda slot: (masks[slot] & mask).bit_count() / masks[slot].bit_count())
                before, masks[slot] = masks[slot], masks[slot] & mask
                if masks[slot] == before or match(masks):
                    slots.remove(slot)
                else:
                    masks[slot] = before
        guessing = copy(self)
        guessing._drop_derived()
        guessing._solved = now, Dealer(now.candidates)
        return guessing

    def sample(self, rng: Random) -> Table:
        now, dealer = self._solved
        game = self.game._new(len(now.hands), rng.randbytes(SEED_BYTES), self.options)
        game.read_view(self.view)
        card_of = bytes(dealer.deal(rng)).ljust(256)
        game.draw_pile, game.discard, *game.hands = (
            bytearray(pile).translate(card_of) for pile in (now.draw_pile, now.discard, *now.hands)
        )
        game.side, game.opening, game.wild_draw = now.side, now.opening, None
        game.kind = game.kind_to_match()
        if game.phase == "challenge":
            player = (game.current - game.direction) % game.seats
            game.wild_draw = now.color_before or rng.choice(now.side.colors), len(game.hands[player]) - now.caught
        return game

    def _read(self, events: Sequence[Event]) -> None:
        self._drop_derived()
        events = since_last(events, "round_started")
        try:
            if self._recall is None or (events and events[0]["type"] == "round_started"):
                self._recall = self._start(events)
            else:
                self._recall = self._recall.copy()
            self._recall.read(events)
        except Contradiction:
            self._recall = self._start(())

    def _start(self, events: Sequence[Event]) -> Recall:
        return Recall(self.game.sides, self.seat, self.options, events, self.view)

    def _drop_derived(self) -> None:
        for name in ("_solved", "_tight_masks"):
            vars(self).pop(name, None)

    @cached_property
    def _solved(self) -> tuple[Recall, Dealer]:
        """The events and the view together."""
        if self._recall:
            with suppress(Contradiction):
                return self._with_view(self._recall.copy())
        return self._with_view(self._start(()))

    def _with_view(self, recall: Recall) -> tuple[Recall, Dealer]:
        recall.see(self.view)
        return recall, Dealer(recall.candidates)

    @property
    def _now(self) -> Recall:
        return self._solved[0]

    @cached_property
    def _tight_masks(self) -> list[int]:
        candidates = self._now.candidates.copy()
        candidates.tighten()
        return candidates.masks

    def _faces(self, slots: Sequence[int], back: bool) -> Faces:
        names, masks = (self._now.back if back else self._now.side).names, self._tight_masks
        faces = {mask: frozenset(names[card] for card in bits(mask)) for mask in {masks[slot] for slot in slots}}
        return [faces[masks[slot]] for slot in slots]
