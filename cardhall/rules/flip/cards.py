"""Flip's cards. A card is the place of its name in ASCII order; the two packs' copies are not told apart."""

from dataclasses import dataclass
from functools import cache
from typing import Final

RANKS: Final = ("a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k")
NAMES: Final = tuple(sorted(["joker", *(rank + suit for rank in RANKS for suit in "cdhs")]))
CARDS: Final = {name: card for card, name in enumerate(NAMES)}
JOKER: Final = CARDS["joker"]
DECK: Final = bytes(card for card in range(len(NAMES)) for _ in range(4 if card == JOKER else 2))

RANK_OF: Final = tuple(None if name == "joker" else RANKS.index(name[:-1]) for name in NAMES)


def _neighbours(one: int | None, other: int | None) -> bool:
    return one is None or other is None or (one - other) % len(RANKS) in (1, len(RANKS) - 1)


# For each top card, the cards that go on it.
GOES_ON: Final = tuple(
    frozenset(card for card, rank in enumerate(RANK_OF) if _neighbours(rank, top)) for top in RANK_OF
)

# The card and the pile of each `play`.
PLAYS: Final = {f"play {name} {pile}": (card, pile) for name, card in CARDS.items() for pile in (0, 1)}


@dataclass(frozen=True, slots=True)
class Openings:
    """What two top cards allow."""

    cards: frozenset[int]  # that go on either pile
    plays: tuple[tuple[str, ...], ...]  # by card
    same_rank: bool


@cache
def _openings(*top_ranks: int | None) -> Openings:
    plays: list[tuple[str, ...]] = [()] * len(NAMES)
    for action, (card, pile) in PLAYS.items():
        if _neighbours(RANK_OF[card], top_ranks[pile]):
            plays[card] += (action,)
    cards = frozenset(card for card, actions in enumerate(plays) if actions)
    return Openings(cards, tuple(plays), same_rank=top_ranks[0] == top_ranks[1])


# By the top card of pile 0, then of pile 1.
OPENINGS: Final = tuple(tuple(_openings(first, second) for second in RANK_OF) for first in RANK_OF)


def show(cards: bytearray) -> list[str]:
    return [NAMES[card] for card in cards]
