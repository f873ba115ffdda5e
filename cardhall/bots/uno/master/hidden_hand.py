"""What one seat of two makes of the other's hand, in a game with one-sided cards."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cardhall.rules import Event
from cardhall.rules.uno.recall import color_set_by

from .cards import Masks


class Reading:
    """The discards, exactly, and for each card of the other hand a mask of what it probably is.

    A seat that draws had nothing to play, a seat that plays a wild had nothing else, and it holds the colour that it
    names. Of cards with one face, the discards take the lowest bits and this seat's hand the highest.
    """

    def __init__(self, masks: Masks, seat: int) -> None:
        self.masks, self.seat = masks, seat
        self.discards = 0
        self.hand: list[int] = []
        self.before_wild: tuple[list[int], int] = [], 0  # the hand as it seemed then, and the colour in force
        self._color = self._matching = 0
        self._kind: str | None = None
        self._just_drew = False

    def read(self, events: Iterable[Event]) -> None:
        side = self.masks.side
        for event in events:
            theirs = event.get("seat") != self.seat
            match event["type"]:
                case "round_started":
                    self.discards, self.hand = 0, []
                case "opened" | "played":
                    if theirs and "seat" in event:
                        self._played(side.masks[event["face"]], event.get("color"))
                    self._discard([event["face"]])
                    self._kind = side.by_name[event["face"]].kind
                case "dealt" | "drew" if theirs:
                    if event.get("reason") == "turn":
                        self._narrow(~(self._matching | self.masks.wilds))
                    self.hand += [self.masks.all] * event["count"]
                case "passed" if theirs:
                    self._narrow(~(self._matching | self.masks.wilds))
                case "hand_shown" if theirs:
                    self.hand[: len(event["faces"])] = [side.masks[face] for face in event["faces"]]
                case "kept" if theirs:
                    self.hand = [self.masks.all]
                case "kept":
                    self._discard(event["discarded"])
                case "reshuffled":
                    self._narrow(~self.discards)
                    self.discards = 0
                    self._discard([event["top"]])
            if color := color_set_by(event):
                self._color, self._matching = side.masks[color], self.masks.matching(color, self._kind)
            self._just_drew = event.get("reason") == "turn"

    def own(self, faces: Sequence[str]) -> int:
        """This seat's hand as a mask."""
        hand, named = 0, self.masks.side.masks
        for face in faces:
            hand |= 1 << (named[face] & ~hand).bit_length() - 1
        return hand

    def _discard(self, faces: Sequence[str]) -> None:
        for face in faces:
            free = self.masks.side.masks[face] & ~self.discards
            self.discards |= free & -free

    def _narrow(self, mask: int) -> None:
        self.hand = [cards & mask or cards for cards in self.hand]

    def _played(self, face: int, named: str | None) -> None:
        hand = self.hand
        if not hand:
            return
        del hand[-1 if self._just_drew else self._likeliest(face)]
        if named and hand:
            self.before_wild = hand[:], self._color
            color = self.masks.side.masks[named]
            self._narrow(~self._matching | color)
            place = self._likeliest(color)
            self.hand[place] = self.hand[place] & (color | self.masks.wilds) or self.hand[place]

    def _likeliest(self, wanted: int) -> int:
        shares = [(cards & wanted).bit_count() / cards.bit_count() for cards in self.hand]
        return shares.index(max(shares))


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
