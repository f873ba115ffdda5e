"""Flip's cards. A card is the place of its name in ASCII order; the two packs' copies are not told apart."""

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

# The action for each pile and card, and the other way round.
ACTIONS: Final = tuple(tuple(f"play {name} {pile}" for name in NAMES) for pile in (0, 1))
PLAYS: Final = {action: (card, pile) for pile in (0, 1) for card, action in enumerate(ACTIONS[pile])}


def show(cards: bytearray) -> list[str]:
    return [NAMES[card] for card in cards]
