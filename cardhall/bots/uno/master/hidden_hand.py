"""What one seat of two makes of the other's hand, in a game with one-sided cards."""

from collections import Counter
from collections.abc import Sequence

from cardhall.rules import Event

from ..tells import Tells, likeliest, narrow
from .cards import Masks


class Reading(Tells):
    """The discards, exactly, and two more tells: a seat that plays a wild had nothing else, and has the colour named.

    Of cards with one face, the discards take the lowest bits and this seat's hand the highest.
    """

    def __init__(self, masks: Masks, seat: int) -> None:
        super().__init__([masks.side], seat)
        self.masks, self.discards = masks, 0
        self.hand = self.hands[1 - seat] = []
        self.before_wild: tuple[list[int], int] = [], 0  # the hand as it seemed then, and the colour in force

    def _follow(self, event: Event, hand: list[int]) -> None:
        kind_before = self._kind
        super()._follow(event, hand)
        match event["type"]:
            case "round_started":
                self.discards = 0
                self.hand.clear()
            case "opened" | "played":
                self._discard([event["face"]])
                if hand and event["color"]:
                    self._played_wild(self.side.masks[event["color"]], kind_before)
            case "kept":
                self._discard(event["discarded"] or ())
            case "reshuffled":
                narrow(self.hand, ~self.discards)
                self.discards = 0
                self._discard([event["top"]])

    def own(self, faces: Sequence[str]) -> int:
        """This seat's hand as a mask."""
        hand, named = 0, self.side.masks
        for face in faces:
            hand |= 1 << (named[face] & ~hand).bit_length() - 1
        return hand

    def _discard(self, faces: Sequence[str]) -> None:
        for face in faces:
            free = self.side.masks[face] & ~self.discards
            self.discards |= free & -free

    def _played_wild(self, named: int, kind_before: str | None) -> None:
        hand = self.hand
        self.before_wild = hand[:], self.side.masks[self._color] if self._color else 0
        narrow(hand, ~self.masks.matching(self._color, kind_before) | named)
        place = likeliest(hand, named)
        hand[place] = hand[place] & (named | self.masks.wilds) or hand[place]


class Odds:
    """The chances that the other hand holds such cards as are asked about, at one decision."""

    def __init__(self, hand: Sequence[int], unseen: int) -> None:
        self.unseen = unseen
        self._groups = [(cards & unseen or unseen, count) for cards, count in Counter(hand).items()]
        self._size = len(hand)
        self._colors: dict[int, list[int]] = {}

    def lacks(self, wanted: int, size: int) -> float:
        """The chance that it has none of them, once it has drawn up to `size` cards."""
        chance = 1.0
        for cards, count in self._groups:
            chance *= (1 - (cards & wanted).bit_count() / cards.bit_count()) ** count
        if size > self._size:
            chance *= (1 - (self.unseen & wanted).bit_count() / self.unseen.bit_count()) ** (size - self._size)
        return chance

    def lacks_colors(self, colors: Sequence[int], size: int) -> list[int]:
        """For each colour: 0 if it probably holds one, 2 if it almost surely doesn't, and otherwise 1."""
        if size not in self._colors:
            chances = [self.lacks(color, size) for color in colors]
            self._colors[size] = [(chance > 0.4) + (chance > 0.85) for chance in chances]
        return self._colors[size]
