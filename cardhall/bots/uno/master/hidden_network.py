"""What the end of its turn is worth to a seat of two in UNO or Power Grab, from what that seat knows."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, NamedTuple, cast

from cardhall.bots.network import Network
from cardhall.rules.uno.actions import TOWERS
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.power_grab.game import GRABS, TOWER_AGAINST

from .cards import ROLES, SPECIAL, WILD, Masks, cards_in, mask_of
from .hidden_hand import Odds


class Position(NamedTuple):
    hand: int
    their_size: int
    color: int
    matching: int  # the cards other than wilds that can be played
    towers: int  # a bit for each
    their_towers: int


# A hand's own inputs, its size up to 5 and wilds up to 2, a number for what it holds of each colour, the towers
# that its icons take, those that block its cards, and how many more it can grab.
_Hand = tuple[int, int, int, list[int], int, int, int]
_UP_TO: Final = [[min(count, most) for count in range(113)] for most in range(6)]


class HiddenNetwork(Network):
    """Where a table's first index is `drawing`, 1 is for a seat that is about to draw, and 0 for the other's turn."""

    def __init__(self, game: type[Uno], rows: Iterable[int]) -> None:
        super().__init__(game, rows)
        self.masks = masks = Masks(game.sides[0])
        self.game, table, faces = game, self.table, masks.side.faces
        self._size, self._their_size, self._sizes = table(14), table(14), table(2, 6, 6)
        self._points, self._roles, self._kinds = table(12), table(len(ROLES)), table(3)
        self._shape, self._links = table(5, 5, 3), table(4, 5)
        self._colors, self._color_in_force = table(12, 3), table(2, 12, 3)
        self._playable, self._their_play, self._their_wild = table(2, 3, 6, 3), table(2, 8, 4), table(5, 3)
        self._top, self._unseen = table(2, 2, 2), table(2, 6)
        self._icons = [mask_of(card for card, face in enumerate(faces) if face.icon == tower) for tower in TOWERS]
        self._blocked = [
            masks.side.masks.get(kind, 0) for tower in TOWERS for kind, by in TOWER_AGAINST.items() if by == tower
        ]
        self._has_towers = any(self._icons)
        if self._has_towers:
            self._tower, self._held = table(4, 3, 2, 2), table(2, 4, 4)
            self._reach, self._race, self._threat = table(5, 4, 4), table(5, 6), table(2, 4, 5, 3)
        self._hand = lru_cache(maxsize=1024)(self._describe)

    def total(self, position: Position, odds: Odds, drawing: int) -> int:
        hand, their_size, color, matching, _, _ = position
        total, size, wilds, colors, _, _, _ = described = self._hand(hand)
        masks, few = self.masks, min(their_size, 4) - 1
        lacks = odds.lacks_colors(masks.of_color, their_size)
        by_kind = matching & ~masks.of_color[color]
        total += (
            self._their_size[min(their_size, 14) - 1]
            + self._sizes[drawing][size][min(their_size, 6) - 1]
            + self._color_in_force[drawing][colors[color]][lacks[color]]
            + self._playable[drawing][_UP_TO[2][(hand & matching).bit_count()]][size][wilds]
            + self._their_play[drawing][int(7.99 * odds.lacks(matching | masks.wilds, their_size))][few]
            + self._their_wild[int(4.99 * odds.lacks(masks.wilds, their_size))][min(few, 2)]
            + self._top[drawing][bool(by_kind)][bool(hand & by_kind)]
            + self._unseen[drawing][min(5, 16 * (odds.unseen & matching).bit_count() // (odds.unseen.bit_count() + 1))]
        )
        for held, lacked in zip(colors, lacks, strict=True):
            total += self._colors[held][lacked]
        if self._has_towers:
            total += self._of_towers(position, described, odds, drawing)
        return cast(int, total)

    def _of_towers(self, position: Position, described: _Hand, odds: Odds, drawing: int) -> int:
        _, their_size, _, matching, towers, theirs = position
        _, size, _, _, icons, blocked, grabs = described
        held, their_count, short = towers.bit_count(), theirs.bit_count(), 4 - (towers | icons).bit_count()
        total = self._held[drawing][held][their_count] + self._reach[short][grabs][held]
        if short <= grabs:
            total += self._race[max(1, 4 - held - (grabs > 1))][size]
        takers = self.masks.of_role[SPECIAL] if their_count > 1 else 0
        for tower in range(4):
            holder = (towers >> tower & 1) + 2 * (theirs >> tower & 1)
            total += self._tower[tower][holder][icons >> tower & 1][blocked >> tower & 1]
            if holder != 2:
                takers |= self._icons[tower]
        lacks = odds.lacks(takers & matching | self.masks.of_role[WILD], their_size)
        total += self._threat[drawing][their_count][min(their_size, 9) // 2][int(2.99 * lacks**2)]
        return cast(int, total)

    def _describe(self, hand: int) -> _Hand:
        masks, cards, faces = self.masks, cards_in(hand), self.masks.side.faces
        again = hand & masks.go_again
        plain = hand ^ again
        colors = [
            4 * _UP_TO[2][(again & each).bit_count()] + _UP_TO[3][(plain & each).bit_count()] for each in masks.of_color
        ]
        total = points = grabs = 0
        links = [0, 0]  # cards that lead to another colour of this hand: numbers, and those that keep the turn
        for card in cards:
            total += self._roles[masks.role[card]]
            points += masks.points[card]
            grabs += GRABS.get(faces[card].kind, 0)
            if faces[card].penalty == 1:
                total += self._kinds[0]
            elif faces[card].kind == "reverse":
                total += self._kinds[1]
            if hand & masks.matches[card] & ~masks.of_color[masks.color[card]]:
                links[again >> card & 1] += 1
        wilds = _UP_TO[2][(hand & masks.wilds).bit_count()]
        total += (
            self._size[min(len(cards), 14) - 1]
            + self._points[min(points // 12, 11)]
            + self._shape[colors.count(0)][_UP_TO[4][(plain & ~masks.wilds).bit_count()]][wilds]
            + self._links[_UP_TO[3][links[0] // 2]][colors.count(0)]
            + self._kinds[2] * min(links[1], 4)
        )
        icons = blocked = 0
        for tower in range(4 * self._has_towers):
            icons |= bool(hand & self._icons[tower]) << tower
            blocked |= bool(hand & self._blocked[tower]) << tower
        return total, min(len(cards), 6) - 1, wilds, colors, icons, blocked, min(grabs, 3)
