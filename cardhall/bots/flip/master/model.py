"""Flip in beats, cut down for search: cards are only ranks, and play stops at a call."""

from typing import Final

from cardhall.rules.flip.cards import RANK_OF, RANKS
from cardhall.rules.flip.game import ROW_SIZE
from cardhall.rules.flip.table import Table

JOKER: Final = len(RANKS)
RANK: Final = bytes(JOKER if rank is None else rank for rank in RANK_OF).ljust(256)  # by card
# For each top rank, the ranks that go on it.
GOES_ON: Final = (
    *(frozenset({(top + 1) % JOKER, (top - 1) % JOKER, JOKER}) for top in range(JOKER)),
    frozenset(range(JOKER + 1)),
)
_ON_EITHER: Final = [[first | second for second in GOES_ON] for first in GOES_ON]

# This seat's cards and the other's, each its row and then its deck, and the two top ranks.
Position = tuple[bytes, bytes, int, int]
Play = tuple[int, int] | None  # a rank and a pile, or None for a seat that can't play


def position_of(game: Table, seat: int) -> Position:
    mine, theirs = (bytes(game.rows[each] + game.decks[each]).translate(RANK) for each in (seat, 1 - seat))
    return mine, theirs, RANK[game.piles[0][-1]], RANK[game.piles[1][-1]]


def plays(cards: bytes, first: int, second: int) -> list[Play]:
    found: list[Play] = []
    for rank in dict.fromkeys(cards[:ROW_SIZE]):
        if rank in GOES_ON[first]:
            found.append((rank, 0))
        if rank in GOES_ON[second]:
            found.append((rank, 1))
    return found or [None]


def outcomes(position: Position, own: Play, other: Play) -> list[Position]:
    """The positions that a beat can end in, each as likely as the next."""
    if own is None or other is None:
        return [_settle(_place(position, own is None, own or other))]
    if own[1] != other[1] and len(position[0]) > 1 and len(position[1]) > 1:
        return [_settle(_place(_place(position, False, own), True, other))]
    found = []
    for theirs, first, (rank, pile) in ((False, own, other), (True, other, own)):
        after = _place(position, theirs, first)
        if after[0] and after[1] and rank in GOES_ON[after[3] if pile else after[2]]:
            after = _place(after, not theirs, (rank, pile))
        found.append(_settle(after))
    return found


def _place(position: Position, by_them: bool, play: Play) -> Position:
    assert play is not None
    (mine, theirs, first, second), (rank, pile) = position, play
    first, second = (first, rank) if pile else (rank, second)
    if by_them:
        return mine, _without(theirs, theirs.index(rank)), first, second
    return _without(mine, mine.index(rank)), theirs, first, second


def _without(cards: bytes, place: int) -> bytes:
    return cards[:place] + cards[place + 1 :]


def _settle(position: Position) -> Position:
    """Get a stuck table moving."""
    mine, theirs, first, second = position
    while mine and theirs and first != second:
        fits = _ON_EITHER[first][second]
        if not fits.isdisjoint(mine[:ROW_SIZE] + theirs[:ROW_SIZE]):
            break
        if fits.isdisjoint(mine + theirs):
            own, other = (ROW_SIZE * (len(cards) > ROW_SIZE) for cards in (mine, theirs))
            mine, theirs, first, second = _without(mine, own), _without(theirs, other), mine[own], theirs[other]
        else:
            mine, theirs = mine[ROW_SIZE:] + mine[:ROW_SIZE], theirs[ROW_SIZE:] + theirs[:ROW_SIZE]
    return mine, theirs, first, second
