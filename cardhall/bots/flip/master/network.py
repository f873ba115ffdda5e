"""What a position of Flip is worth to a seat."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, cast

from cardhall.bots.network import Network, output
from cardhall.rules.flip.cards import DECK
from cardhall.rules.flip.game import ROW_SIZE, Flip

from .model import GOES_ON, JOKER, Position

_STEP: Final = 8  # between the counts of cards that have an input. Those in between share their neighbours'
_NEAR: Final = 8

# A row's own inputs as this seat's and as the other's, its ranks, those that go on them, and whether it holds a joker.
_Row = tuple[int, int, frozenset[int], frozenset[int], bool]


class FlipNetwork(Network):
    """In the tables that describe one seat, this seat's comes first."""

    scale = 4096  # one card is worth only about 0.01

    def __init__(self, game: type[Flip], rows: Iterable[int]) -> None:
        super().__init__(game, rows)
        table = self.table
        self._left = [self._counts(), self._counts()]
        self._fresh = table()
        self._shape, self._jokers, self._near = table(2, 4, 4), table(2, 3), table(2, 3, 3)
        self._runs, self._calls, self._piles = table(5, 5), table(4, 4), table(4, 4)
        self._gap, self._between = table(8), table(3, 4)
        self._row = lru_cache(maxsize=4096)(self._describe)

    def _counts(self) -> list[int]:
        knots, near = self.table(len(DECK) // _STEP + 2), self.table(_NEAR + 1)
        places = [divmod(left, _STEP) for left in range(len(DECK) + 1)]
        blends = [knots[knot] * (_STEP - past) + knots[knot + 1] * past for knot, past in places]
        return [blend + near[min(left, _NEAR)] for left, blend in enumerate(blends)]

    def value(self, position: Position) -> float:
        mine, theirs, first, second = position
        if not (mine and theirs):
            return bool(theirs) - bool(mine)
        if first != second:
            return output(self.total(position), self.scale)
        # Both seats call, and the lot decides which of them takes the piles. Then each lays a card.
        left, other_left, held = len(mine) - 1, len(theirs) - 1, len(DECK) - 2
        won = output(self.total_after_call(left, held - left), self.scale) if left else 1
        lost = output(self.total_after_call(held - other_left, other_left), self.scale) if other_left else -1
        return (won + lost) / 2

    def total_after_call(self, left: int, other_left: int) -> int:
        """Before the new top cards are known."""
        total: int = self._fresh + self._left[0][left] + self._left[1][other_left]
        return total

    def total(self, position: Position) -> int:
        mine, theirs, first, second = position
        total, _, ranks, follow, _ = row = self._row(mine[:ROW_SIZE])
        _, their_total, their_ranks, _, _ = their_row = self._row(theirs[:ROW_SIZE])
        piles, run, calls, same, playable = _chances(row, first, second)
        their_piles, their_run, their_calls, their_same, their_playable = _chances(their_row, first, second)
        gap = 7 if JOKER in (first, second) else min((first - second) % JOKER, (second - first) % JOKER)
        total += (
            their_total
            + self._left[0][len(mine)]
            + self._left[1][len(theirs)]
            + self._near[0][same][playable]
            + self._near[1][their_same][their_playable]
            + self._runs[run][their_run]
            + self._calls[calls][their_calls]
            + self._piles[piles][their_piles]
            + self._gap[gap]
            + self._between[min(2, len(ranks & their_ranks))][min(3, len(follow & their_ranks))]
        )
        return cast(int, total)

    def _describe(self, row: bytes) -> _Row:
        ranks = frozenset(row) - {JOKER}
        follow = frozenset[int]().union(*[GOES_ON[rank] for rank in ranks])
        kinds, links, jokers = max(0, len(ranks) - 1), min(3, len(ranks & follow)), min(2, row.count(JOKER))
        own, other = (self._shape[seat][kinds][links] + self._jokers[seat][jokers] for seat in (0, 1))
        return own, other, ranks, follow, jokers > 0


def _chances(row: _Row, first: int, second: int) -> tuple[int, int, int, int, int]:
    """The piles that a row can play on, as bits; how many ranks it could play in two plays; whether it can (1) avoid
    and (2) bring on a call; how many of the top ranks it holds; and how many ranks it can play now.
    """
    _, _, ranks, _, joker = row
    on_first, on_second = ranks & GOES_ON[first], ranks & GOES_ON[second]
    playable = on_first | on_second
    if not (playable or joker):
        return 0, 0, 0, (first in ranks) + (second in ranks), 0
    run = playable.union(*[ranks & GOES_ON[rank] for rank in playable])
    brings = (second in on_first) + (first in on_second)
    avoids = joker or len(on_first) + len(on_second) > brings
    piles = 3 if joker else bool(on_first) + 2 * bool(on_second)
    same = (first in ranks) + (second in ranks)
    return piles, min(4, len(run) + joker), avoids + 2 * bool(brings), same, min(2, len(playable))
