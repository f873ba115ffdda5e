"""What a position of two-seat UNO Flip is worth to the seat that moves, with both hands known."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, cast

from cardhall.bots.network import Network, output
from cardhall.rules.uno.game import Uno

from .cards import ROLES, SPECIAL, cards_in, payoff
from .open_model import SIDES, Piles, Position

BIG_WIN: Final = 250  # points

# A hand's own inputs as the mover's and as the other's, its size up to 4, its wilds up to 2, the cards that it has an
# answer to without a wild, and a number for what it holds of each colour, on the side in play and on the back.
_Hand = tuple[int, int, int, int, int, list[int], list[int]]
_UP_TO: Final = [[min(count, most) for count in range(113)] for most in range(4)]


class OpenNetwork(Network):
    """Each table's first index is the side in play. In those that describe one hand, the mover's comes first."""

    def __init__(self, game: type[Uno], rows: Iterable[int]) -> None:
        super().__init__(game, rows)
        table = self.table
        self._size, self._points = table(2, 2, 16), table(2, 2, 12)
        self._cards = [[self._by_card(side) for _ in range(2)] for side in range(2)]
        self._shape, self._back_shape = table(2, 2, 5, 4, 3), table(2, 2, 5, 3)
        self._sizes = table(2, 5, 5)
        self._colors, self._color_in_force, self._back_colors = table(2, 9, 9), table(2, 9, 9), table(2, 3, 3)
        self._playable, self._chain = table(2, 2, 3, 5, 3), table(2, 3, 4)
        self._unanswered, self._safe_plays = table(2, 2, 4, 3), table(2, 3, 5, 3)
        self._flips = table(2, 2, 2, 3, 3)
        self._next_card = table(2, len(ROLES), 2, 2)
        self._hand = lru_cache(maxsize=2048)(self._describe)

    def _by_card(self, side: int) -> list[int]:
        fronts, backs = self.table(2, len(ROLES))
        return [fronts[front] + backs[back] for front, back in zip(SIDES[side].role, SIDES[1 - side].role, strict=True)]

    def value(self, position: Position, piles: Piles) -> float:
        if position[0] and position[1]:
            return output(self.total(position, piles))
        points = SIDES[position[2]].side.worth(cards_in(position[0] | position[1]))
        return -payoff(points, BIG_WIN) if position[0] else payoff(points, BIG_WIN)

    def total(self, position: Position, piles: Piles) -> int:
        mine, theirs, side, color, matching, bottom, drawn, _ = position
        total, _, size, wilds, answers, colors, backs = self._hand(mine, side)
        _, their_total, their_size, their_wilds, their_answers, their_colors, their_backs = self._hand(theirs, side)
        masks, to_two, to_three = SIDES[side], _UP_TO[2], _UP_TO[3]
        playable, card = mine & matching, piles[side][drawn]
        by_color, by_back, can_play, unanswered = (
            self._colors[side],
            self._back_colors[side],
            self._playable[side],
            self._unanswered[side],
        )
        safe, again = mine & ~their_answers, mine & masks.go_again
        total += (
            their_total
            + self._sizes[side][size][their_size]
            + self._color_in_force[side][colors[color]][their_colors[color]]
            + can_play[0][to_two[playable.bit_count()]][size][wilds]
            + can_play[1][to_two[(theirs & matching).bit_count()]][their_size][their_wilds]
            + self._chain[side][to_two[(again & matching).bit_count()]][to_three[(mine ^ again).bit_count() - wilds]]
            + unanswered[0][to_three[safe.bit_count()]][their_wilds]
            + unanswered[1][to_three[(theirs & ~answers).bit_count()]][wilds]
            + self._safe_plays[side][to_two[(safe & matching).bit_count()]][their_size][their_wilds]
            + self._next_card[side][masks.role[card]][matching >> card & 1][not playable]
        )
        for each in range(4):
            total += by_color[colors[each]][their_colors[each]] + by_back[backs[each]][their_backs[each]]
        flips = masks.of_role[SPECIAL]
        if (mine | theirs) & flips:
            turned = SIDES[1 - side]
            then = turned.matches[bottom] | turned.wilds
            own, other = to_two[(mine & then).bit_count()], to_two[(theirs & then).bit_count()]
            if mine & flips:
                total += self._flips[side][0][bool(playable & flips)][own][other]
            if theirs & flips:
                total += self._flips[side][1][bool(theirs & matching & flips)][own][other]
        return cast(int, total)

    def _describe(self, hand: int, side: int) -> _Hand:
        masks, back, to_two, cards = SIDES[side], SIDES[1 - side], _UP_TO[2], cards_in(hand)
        answers, points = masks.wilds, 0
        for card in cards:
            points += masks.points[card]
            answers |= masks.matches[card]
        again = hand & masks.go_again
        plain = hand ^ again
        colors = [
            3 * to_two[(again & each).bit_count()] + to_two[(plain & each).bit_count()] for each in masks.of_color
        ]
        backs = [to_two[(hand & each).bit_count()] for each in back.of_color]
        wilds, back_wilds = to_two[(hand & masks.wilds).bit_count()], to_two[(hand & back.wilds).bit_count()]
        size, turns = min(len(cards), 16) - 1, _UP_TO[3][(plain & ~masks.wilds).bit_count()]
        points, lacked, lacked_behind = min(points // 25, 11), colors.count(0), backs.count(0)
        as_mover, as_other = [
            sum(map(self._cards[side][seat].__getitem__, cards))
            + self._size[side][seat][size]
            + self._points[side][seat][points]
            + self._shape[side][seat][lacked][turns][wilds]
            + self._back_shape[side][seat][lacked_behind][back_wilds]
            for seat in (0, 1)
        ]
        return as_mover, as_other, min(size, 4), wilds, answers, colors, backs
