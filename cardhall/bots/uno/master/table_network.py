"""Each seat's chance of winning a round of UNO with every hand known, at any table and under any house rules."""

from collections.abc import Iterable
from functools import lru_cache
from math import exp
from typing import Final, NamedTuple

from cardhall.bots.network import Network, score
from cardhall.rules.uno.actions import TOWERS
from cardhall.rules.uno.cards import Side
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.power_grab.game import GRABS, UnoPowerGrab

from .cards import DRAW, SKIP, SPECIAL, WILD_DRAW, Masks

_RULES: Final = ("draw_until_playable", "force_play", "jump_in", "seven_zero")
_TABLE_SIZE: Final = (0, 0, 0, 1, 2, 3, 3, 4, 4, 4, 4)  # by the number of seats
# How a hand can answer the top card.
_STUCK, _BY_WILD, _BY_KIND, _BY_ONE_OF_THE_COLOR, _BY_SEVERAL = range(5)


class _Hand(NamedTuple):
    own: int  # its inputs, for the seat that holds it
    as_previous: int  # and for the seats that play just after it and just before it
    as_next: int
    cards: int  # a bit for each
    size: int  # 0 to 5, for 1, 2, 3, 4, up to 6, and more cards
    few: int  # 0 to 3, for 1, 2, 3 and more cards
    colors: list[int]  # how many of each
    longest: int  # the colour
    icons: frozenset[str]
    grabs: int


class TableNetwork(Network):
    """It scores each seat in turn, and the chances are the softmax of the scores.

    A seat's `place` is how many turns come before its own, up to 3.
    """

    weights = "{slug}-table.weights"

    def __init__(self, game: type[Uno], rows: Iterable[int]) -> None:
        super().__init__(game, rows)
        table, self._masks = self.table, {side: Masks(side) for side in game.sides}
        kinds = sorted({face.kind for face in game.faces.values() if not face.is_number})
        self._kinds = {kind: (table(4), table(), table(), table()) for kind in kinds}
        self._size, self._neighbor_size, self._longest = table(16), table(2, 6), table(6)
        self._shape, self._links = table(5, 6, 3), table(4, 5)
        self._seats, self._turn, self._lasting = table(5, 4), table(4, 4, 5), table(2, 4, 5)
        self._mover, self._attack, self._lead = table(4, 5), table(4, 4), table(4, 6)
        self._follows, self._leads = table(2, 4, 2), table(4, 2)
        self._rules, self._stacking, self._long_draw = table(len(_RULES)), table(3), table(4, 2)
        self._swaps = table(3, 6)
        self._backs = dict(zip(game.sides, game.sides[::-1], strict=True)) if len(game.sides) > 1 else {}
        if self._backs:
            self._dark, self._back_shape, self._next_card = table(), table(5, 4, 2), table(4, 2, 3)
            self._flips, self._after_flip = table(2, 3, 2, 2), table(3, 4, 3)
        if issubclass(game, UnoPowerGrab):
            self._tower = dict(zip(TOWERS, table(4, 2), strict=True))
            self._reach, self._race, self._rival = table(5, 5), table(5, 2, 6), table(5, 2)
        self._hand = lru_cache(maxsize=4096)(self._describe)

    def chances(self, game: Uno) -> list[float]:
        """For a game in the phase `play`."""
        odds = [exp(score(total)) for total in self.totals(game)]
        whole = sum(odds)
        return [each / whole for each in odds]

    def totals(self, game: Uno) -> list[int]:
        """The sum of the inputs of each seat."""
        side, seats, masks = game.side, game.seats, self._masks[game.side]
        assert game.color is not None
        color, matching = side.colors.index(game.color), masks.matching(game.color, game.kind)
        order = [(game.current + step * game.direction) % seats for step in range(seats)]
        hands = [self._hand(bytes(game.hands[seat]), side) for seat in order]
        answers = [
            min(_BY_SEVERAL, _BY_KIND + hand.colors[color]) if hand.cards & matching else bool(hand.cards & masks.wilds)
            for hand in hands
        ]
        attacks = hands[0].cards & (matching & (masks.of_role[DRAW] | masks.of_role[SKIP]) | masks.of_role[WILD_DRAW])
        shortest, second = sorted([hand.few for hand in hands])[:2]
        by_seats, lasts, totals = self._seats[_TABLE_SIZE[seats]], True, []
        for step, hand in enumerate(hands):
            place, few, answer = min(step, 3), hand.few, answers[step]
            previous, following = hands[step - 1], hands[step + 1 - seats]
            total = (
                hand.own
                + previous.as_previous
                + following.as_next
                + by_seats[place]
                + self._turn[place][few][answer]
                + self._lasting[lasts][few][answer]
                + self._mover[place][answers[0]]
                + self._lead[second if few == shortest else shortest][hand.size]
                + self._follows[step == 1][few][hand.colors[previous.longest] > 0]
                + self._leads[following.few][following.colors[hand.longest] > 0]
            )
            totals.append(total + self._attack[place][few] if attacks else total)
            # Whether the colour is likely to be still in force when the next seat's turn comes.
            lasts = lasts and answer not in (_BY_WILD, _BY_KIND)
        self._add_house_rules(totals, game, hands, answers)
        if self._backs:
            self._add_backs(totals, game, hands, matching)
        if isinstance(game, UnoPowerGrab):
            self._add_towers(totals, [game.towers[seat] for seat in order], hands)
        return [totals[(seat - game.current) * game.direction % seats] for seat in range(seats)]

    def _add_house_rules(self, totals: list[int], game: Uno, hands: list[_Hand], answers: list[int]) -> None:
        options, masks = game.options, self._masks[game.side]
        in_force = sum([row for rule, row in zip(_RULES, self._rules, strict=True) if options.get(rule)])
        stacking = options["stacking"] != "none"
        if not (in_force or stacking):
            return
        for step, hand in enumerate(hands):
            totals[step] += in_force
            if stacking:
                draws = hand.cards & (masks.of_role[DRAW] | masks.of_role[WILD_DRAW])
                totals[step] += self._stacking[min(2, draws.bit_count())]
            if options["draw_until_playable"]:
                totals[step] += self._long_draw[min(step, 3)][answers[step] == _STUCK]
            if options.get("seven_zero"):
                totals[step] += self._swaps[min(2, (hand.cards & game.side.masks["7"]).bit_count())][hand.size]

    def _add_backs(self, totals: list[int], game: Uno, hands: list[_Hand], matching: int) -> None:
        front, back = self._masks[game.side], self._masks[self._backs[game.side]]
        flips, on_top = front.of_role[SPECIAL], 1 << game.draw_pile[-1] if game.draw_pile else 0
        next_card = 2 if on_top & front.wilds else bool(on_top & matching)
        flippers = sum([bool(hand.cards & flips) for hand in hands])
        soon = 2 if hands[0].cards & flips & matching else bool(flippers)
        then = back.matches[game.discard[0]] | back.wilds
        for step, hand in enumerate(hands):
            cards, holds = hand.cards, bool(hand.cards & flips)
            totals[step] += (
                self._next_card[min(step, 3)][bool(hands[0].cards & (matching | front.wilds))][next_card]
                + self._flips[holds][min(2, flippers - holds)][bool(cards & front.wilds)][bool(cards & back.wilds)]
                + self._after_flip[soon][hand.few][min(2, (cards & then).bit_count())]
            )

    def _add_towers(self, totals: list[int], towers: list[frozenset[str]], hands: list[_Hand]) -> None:
        for step, (held, hand) in enumerate(zip(towers, hands, strict=True)):
            short = max(0, len(TOWERS) - len(held | hand.icons) - hand.grabs)
            most = max([len(other) for other in towers if other is not held], default=0)
            totals[step] += (
                self._reach[len(held)][short]
                + self._race[len(held)][not short][hand.size]
                + self._rival[most][not short]
                + sum([self._tower[tower][0] for tower in held])
                + sum([self._tower[tower][1] for tower in towers[step + 1 - len(towers)]])
            )

    def _describe(self, hand: bytes, side: Side) -> _Hand:
        masks, faces, count = self._masks[side], [side.faces[card] for card in hand], len(hand)
        cards = sum([1 << card for card in hand])
        size, few = count - 1 if count < 5 else 4 + (count > 6), min(count, 4) - 1
        colors = [(cards & each).bit_count() for each in masks.of_color]
        held, wilds = 4 - colors.count(0), min(2, (cards & masks.wilds).bit_count())
        # Cards that lead to another colour of this hand.
        links = sum([bool(cards & masks.matches[card] & ~masks.of_color[masks.color[card]]) for card in hand])
        own = (
            self._size[min(count, 16) - 1]
            + self._shape[held][size][wilds]
            + self._links[min(3, links // 2)][held]
            + self._longest[min(5, max(colors))]
        )
        as_previous, as_next = self._neighbor_size[0][size], self._neighbor_size[1][size]
        back = self._backs.get(side)
        for kind, (by_size, before, after, behind) in self._kinds.items():
            if number := min(3, (cards & side.masks.get(kind, 0)).bit_count()):
                own, as_previous, as_next = own + number * by_size[few], as_previous + before, as_next + after
            if back and cards & back.masks.get(kind, 0):
                own += behind
        if back:
            turned = self._masks[back]
            back_colors = sum([bool(cards & each) for each in turned.of_color])
            own += self._back_shape[back_colors][few][bool(cards & turned.wilds)] + self._dark * (side.name == "dark")
        icons = frozenset([face.icon for face in faces if face.icon])
        grabs = sum([GRABS.get(face.kind, 0) for face in faces])
        return _Hand(own, as_previous, as_next, cards, size, few, colors, colors.index(max(colors)), icons, grabs)
