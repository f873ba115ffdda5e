"""What the other seats' play gives away. These are hunches, since a seat may draw when it could have played."""

from collections.abc import Iterable, Sequence
from typing import Final

from cardhall.rules import Event
from cardhall.rules.matching import bits
from cardhall.rules.uno.cards import Side
from cardhall.rules.uno.recall import color_set_by, since_last
from cardhall.rules.uno.tracker import Holdings

_MOST_HUNCHES: Final = 18


class Tells:
    """For each card of the other hands, a mask of what it probably is. A seat that draws had nothing to play."""

    def __init__(self, sides: Sequence[Side], seat: int) -> None:
        self.sides, self.side, self.seat = sides, sides[0], seat
        self.hands: dict[int, list[int]] = {}
        self._color: str | None = None
        self._kind: str | None = None
        self._just_drew = False

    def read(self, events: Iterable[Event]) -> None:
        for event in events:
            seat = event.get("seat", self.seat)
            self._follow(event, [] if seat == self.seat else self.hands.setdefault(seat, []))
            self._color = color_set_by(event) or self._color
            self._just_drew = event.get("reason") == "turn"

    def _follow(self, event: Event, hand: list[int]) -> None:
        """`hand` is that of the event's seat, if that is one of the others."""
        side = self.side
        if event["type"] == "passed" or event.get("reason") == "turn":
            narrow(hand, ~side.playable(self._color, self._kind))
        match event["type"]:
            case "dealt" | "drew":
                hand += [side.all] * event["count"]
            case "opened" | "played":
                self._kind = side.by_name[event["face"]].kind
                if hand:
                    del hand[-1 if self._just_drew else likeliest(hand, side.masks[event["face"]])]
            case "flipped":
                self.side = self.sides[self.sides.index(side) - 1]
                self._kind = self.side.by_name[event["top"]].kind
            case "hand_shown":
                hand[: len(event["faces"])] = [side.masks[face] for face in event["faces"]]
            case "kept":
                hand[:] = [side.all]


def narrow(hand: list[int], mask: int) -> None:
    hand[:] = [cards & mask or cards for cards in hand]


def likeliest(hand: list[int], wanted: int) -> int:
    shares = [(cards & wanted).bit_count() / cards.bit_count() for cards in hand]
    return shares.index(max(shares))


def read_hands(sides: Sequence[Side], seat: int, events: Sequence[Event]) -> Holdings:
    """The tells of this round, as hunches for a tracker."""
    events = since_last(events, "round_started")
    kinds = {event["type"] for event in events}
    if "round_started" not in kinds or kinds & {"hands_swapped", "hands_passed"}:
        return {}
    tells = Tells(sides, seat)
    tells.read(events)
    # The narrowest hunches say most. At a big table, the rest would only slow each deal.
    each = _MOST_HUNCHES // len(tells.hands)
    return {
        other: [frozenset(bits(cards)) for cards in sorted(hand, key=int.bit_count)[:each] if cards != sides[0].all]
        for other, hand in tells.hands.items()
    }


def guilt_rate(seat: int, events: Sequence[Event], prior: float = 0.5) -> float:
    """How often a seat's wild draws have proved guilty, with `prior` counted as one more case."""
    verdicts = [event["guilty"] for event in events if event["type"] == "challenged" and event["target"] == seat]
    return float(sum(verdicts) + prior) / (len(verdicts) + 1)
