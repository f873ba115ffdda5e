"""What each card of an UNO deck can still be.

A slot stands for one physical card, and its mask has a bit for each candidate.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, reduce
from operator import or_
from random import Random
from typing import Final, Self

from ..matching import bits, make_room, match, tightened
from .cards import Side

_TRIES: Final = 16


class Contradiction(Exception):
    """What the seat was told fits no deal."""


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


@cache
def _twins(sides: tuple[Side, ...]) -> list[int]:
    """For each card, those that look the same on every side, itself included."""
    return [reduce(int.__and__, (side.masks[side.names[card]] for side in sides)) for card in sides[0].deck]


class Candidates:
    def __init__(self, sides: tuple[Side, ...]) -> None:
        self._twins = _twins(sides)
        self.masks = [sides[0].all] * len(self._twins)
        # What single masks can't say: that these slots, in some order, fit these masks.
        self._groups: list[tuple[frozenset[int], list[int]]] = []

    def copy(self) -> Self:
        twin = copy(self)
        twin.masks = self.masks[:]
        return twin

    def is_one_look(self, mask: int) -> bool:
        """Whether all these cards look the same."""
        return not mask & ~self._twins[mask.bit_length() - 1]

    def narrow(self, slot: int, mask: int) -> None:
        self._set({slot: self.masks[slot] & mask})

    def _set(self, changes: dict[int, int]) -> None:
        masks = self.masks
        changed = [slot for slot, mask in changes.items() if mask != masks[slot]]
        for slot in changed:
            masks[slot] = changes[slot]
        for slot in changed:  # it grows as one known card settles another
            mask = masks[slot]
            if not mask:
                raise Contradiction
            if mask & (mask - 1):
                if not self.is_one_look(mask) or not {other & mask for other in masks} <= {0, mask}:
                    continue
                # Nothing tells these twins apart, so this slot may as well be the first. That keeps the count exact.
                mask = masks[slot] = mask & -mask
            for other in [other for other, held in enumerate(masks) if held & mask and other != slot]:
                left = masks[other] = masks[other] ^ mask
                if left.bit_count() <= 1:
                    changed.append(other)

    def tighten(self) -> None:
        """Drop every candidate that no whole deal allows."""
        masks = tightened(self.masks)
        if masks is None:
            raise Contradiction
        self._set(dict(enumerate(masks)))

    def regroup(self, slots: Sequence[int], wanted: Sequence[int]) -> None:
        """These slots' cards, in some order, fit `wanted`. Rearrange them so that each slot fits its own."""
        if len(slots) != len(wanted):
            raise Contradiction
        old = [self.masks[slot] for slot in slots]
        fits = tightened([sum([1 << place for place, mask in enumerate(old) if mask & want]) for want in wanted])
        if fits is None:
            raise Contradiction
        sources = [{old[place] for place in bits(places)} for places in fits]
        self._forget(slots)
        self._set({slot: want & union(masks) for slot, want, masks in zip(slots, wanted, sources, strict=True)})
        if any(len(masks) > 1 for masks in sources):
            self._remember(slots, old)

    def take(self, hand: list[int], wanted: int, in_order: bool = False) -> int:
        """Take from a hand the slot of some card that fits `wanted`. With `in_order`, it is the first such card."""
        masks = self.masks
        slots = [slot for slot in hand if masks[slot] & wanted]
        if not slots:
            raise Contradiction
        sure = [slot for slot in slots if not masks[slot] & ~wanted]
        if len(slots) == 1 or (sure and (self.is_one_look(wanted) or (in_order and sure[0] == slots[0]))):
            taken = (sure or slots)[0]
            self.narrow(taken, wanted)
        else:
            # Whichever went, each later card moves down one. That loses nothing if each mask holds the one before it.
            if not in_order:
                slots.sort(key=lambda slot: masks[slot].bit_count())
            taken, old = slots[0], [masks[slot] for slot in slots]
            moved = {slot: one | other for slot, one, other in zip(slots[1:], old, old[1:], strict=False)}
            self._forget(slots)
            self._set({taken: wanted & union(old), **moved})
            if list(moved.values()) != old[1:]:
                self._remember(slots, old)
        hand.remove(taken)
        return taken

    def shuffle(self, slots: Sequence[int]) -> None:
        self.tighten()
        old = [self.masks[slot] for slot in slots]
        self._forget(slots)
        self._set(dict.fromkeys(slots, union(old)))
        self._remember(slots, old)

    def _remember(self, slots: Sequence[int], old: list[int]) -> None:
        if union(old).bit_count() > len(slots):
            self._groups = [*self._groups, (frozenset(slots), old)]

    def _forget(self, slots: Iterable[int]) -> None:
        """Slots that are rearranged no longer stand for the cards that a group meant, unless it has them all."""
        moved = set(slots)
        self._groups = [group for group in self._groups if moved.isdisjoint(group[0]) or moved <= group[0]]

    def fits(self, cards: Sequence[int]) -> bool:
        """Whether a deal, as a card for each slot, meets what the masks alone can't say."""
        for slots, old in self._groups:
            held = [self._twins[cards[slot]] for slot in slots]
            if match([sum([1 << place for place, look in enumerate(held) if look & mask]) for mask in old]) is None:
                return False
        return True


class Dealer:
    """Deals a card to each slot at random, many times over."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates, masks = candidates, candidates.masks
        if match(masks) is None:
            raise Contradiction
        alike: dict[int, list[int]] = {}
        for slot, mask in enumerate(masks):
            alike.setdefault(mask, []).append(slot)
        self._cards = [mask.bit_length() - 1 for mask in masks]
        self._known = {self._cards[slots[0]]: slots[0] for mask, slots in alike.items() if mask.bit_count() == 1}
        # The narrowest choose first, so that they seldom find their cards gone.
        self._open = [(bits(mask), alike[mask]) for mask in sorted(alike, key=int.bit_count) if mask.bit_count() > 1]

    def deal(self, rng: Random) -> list[int]:
        for _ in range(_TRIES):
            if self._candidates.fits(cards := self._deal_once(rng)):
                break
        return cards

    def _deal_once(self, rng: Random) -> list[int]:
        cards, holders, random = self._cards[:], self._known.copy(), rng.random
        for choices, slots in self._open:
            free = [card for card in choices if card not in holders]
            for slot in slots:
                if free:
                    card = cards[slot] = free.pop(int(random() * len(free)))
                    holders[card] = slot
                else:
                    make_room(self._candidates.masks, slot, cards, holders, rng)
        return cards
