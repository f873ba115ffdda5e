"""Giving each place a different card, where a place's mask has a bit for each card that it can be."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random


@lru_cache(maxsize=4096)
def bits(mask: int) -> tuple[int, ...]:
    return tuple(bit for bit in range(mask.bit_length()) if mask >> bit & 1)


def match(masks: Sequence[int]) -> list[int] | None:
    """A card for each place, or None if there is no way."""
    holders: dict[int, int] = {}
    cards, used = [0] * len(masks), 0
    for place in sorted(range(len(masks)), key=lambda place: masks[place].bit_count()):
        free = masks[place] & ~used
        if free:
            card = cards[place] = free.bit_length() - 1
            holders[card] = place
        elif (card := make_room(masks, place, cards, holders)) < 0:
            return None
        used |= 1 << card
    return cards


def make_room(
    masks: Sequence[int], place: int, cards: list[int], holders: dict[int, int], rng: Random | None = None
) -> int:
    """Give a place a card, moving other places on to other cards. Gives the free card that this used up, or -1."""
    wanted_by: dict[int, int] = {}
    queue, seen = [place], 0
    for asker in queue:
        fresh = list(bits(masks[asker] & ~seen))
        seen |= masks[asker]
        if rng:
            rng.shuffle(fresh)
        for card in fresh:
            wanted_by[card] = asker
            if card in holders:
                queue.append(holders[card])
                continue
            freed = card
            while True:
                taker = holders[freed] = wanted_by[freed]
                cards[taker], freed = freed, cards[taker]
                if taker == place:
                    return card
    return -1


def tightened(masks: Sequence[int]) -> list[int] | None:
    """Each mask cut to the cards that its place has in some full matching. There are as many cards as places."""
    cards = match(masks)
    if cards is None:
        return None
    # A place can take another's card only as part of a ring of such moves (Régin's filter for all-different).
    reach = {card: mask for card, mask in zip(cards, masks, strict=True) if mask & (mask - 1)}
    for card in reach:
        bit, onward = 1 << card, reach[card]
        for other, reached in reach.items():
            if reached & bit:
                reach[other] = reached | onward
    rings: dict[int, int] = {}  # the cards of one ring all reach the same cards
    for card, reached in reach.items():
        rings[reached] = rings.get(reached, 0) | 1 << card
    return [mask & rings[reach[card]] if card in reach else mask for card, mask in zip(cards, masks, strict=True)]
