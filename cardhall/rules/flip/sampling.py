"""Dealing Flip's hidden cards at random, so that they agree with all that has been on show."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from ..events import Event
from ..game import View
from .cards import CARDS, DECK


def sample_cards(view: View, events: Sequence[Event], rng: Random) -> tuple[list[bytearray], list[bytearray]]:
    """The decks and the piles. Both grow at their ends and in the open, so the last cards of each are known."""
    decks: list[list[str]] = [[], []]
    piles: list[list[str]] = [[], []]
    for event in events:
        match event["type"]:
            case "placed":
                piles[event["pile"]].append(event["card"])
            case "laid":
                piles[event["seat"]].append(event["card"])
            case "row_swapped":
                decks[event["seat"]] += event["cards"]
            case "flip_called":
                decks[event["target"]] += event["cards"]
    for pile, top in zip(piles, view["tops"], strict=True):
        pile[-1:] = [top]

    sizes = [*view["deck_counts"], *view["pile_counts"]]
    ends = [
        bytearray(CARDS[name] for name in names[max(0, len(names) - size) :])
        for names, size in zip(decks + piles, sizes, strict=True)
    ]
    seen = Counter(chain(*ends, (CARDS[name] for row in view["rows"] for name in row)))
    unseen = bytearray((Counter(DECK) - seen).elements())
    rng.shuffle(unseen)
    for end, size in zip(ends, sizes, strict=True):
        missing = size - len(end)
        end[:0] = unseen[:missing]
        del unseen[:missing]
    return ends[:2], ends[2:]


def recall_choices(events: Sequence[Event]) -> dict[int, str | None]:
    """The choice that waits for the other seat's, if one does: the action, or None if it was not told."""
    if events and events[-1]["type"] == "chose":
        return {events[-1]["seat"]: events[-1]["action"]}
    return {}
