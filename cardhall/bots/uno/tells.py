"""What the other seats' play gives away. These are hunches, since a seat may draw when it could have played."""

from collections.abc import Sequence
from typing import Final

from cardhall.rules import Event
from cardhall.rules.uno.cards import Side
from cardhall.rules.uno.recall import color_set_by, since_last
from cardhall.rules.uno.tracker import Holdings

_MOST_HUNCHES: Final = 18


def read_hands(sides: Sequence[Side], seat: int, events: Sequence[Event]) -> Holdings:
    """Follow each card of the other hands through this round. A seat that draws or passes had nothing to play."""
    events = since_last(events, "round_started")
    if not events or events[0]["type"] != "round_started":
        return {}
    any_card = frozenset(sides[0].deck)
    hands: dict[int, list[frozenset[int]]] = {}
    side, color, top, just_drew = sides[0], None, "", False
    for event in events:
        hand = hands.get(event.get("seat", seat), [])
        match event["type"]:
            case "dealt" if event["seat"] != seat:
                hands[event["seat"]] = [any_card] * event["count"]
            case "drew":
                if event["reason"] == "turn":
                    _narrow(hand, side.unplayable[color][side.by_name[top].kind])
                hand += [any_card] * event["count"]
            case "passed":
                _narrow(hand, side.unplayable[color][side.by_name[top].kind])
            case "opened" | "played":
                top = event["face"]
                if hand:
                    del hand[-1 if just_drew else _likeliest(hand, side.cards_named[top])]
            case "flipped":
                side, top = sides[sides.index(side) - 1], event["top"]
            case "hand_shown":
                hand[: len(event["faces"])] = [side.cards_named[face] for face in event["faces"]]
            case "hands_swapped" | "hands_passed":
                return {}
            case "kept":
                hand[:] = [any_card]
        color = color_set_by(event) or color
        just_drew = event.get("reason") == "turn"
    # The narrowest hunches say most. At a big table, the rest would only slow each deal.
    each = _MOST_HUNCHES // len(hands)
    return {
        other: [cards for cards in sorted(hand, key=len)[:each] if cards < any_card] for other, hand in hands.items()
    }


def _narrow(hand: list[frozenset[int]], unplayable: bytes) -> None:
    hand[:] = [cards.intersection(unplayable) or cards for cards in hand]


def _likeliest(hand: list[frozenset[int]], played: frozenset[int]) -> int:
    return max(range(len(hand)), key=lambda place: len(hand[place] & played) / len(hand[place]))


def guilt_rate(seat: int, events: Sequence[Event], prior: float = 0.5) -> float:
    """How often a seat's wild draws have proved guilty, with `prior` counted as one more case."""
    verdicts = [event["guilty"] for event in events if event["type"] == "challenged" and event["target"] == seat]
    return float(sum(verdicts) + prior) / (len(verdicts) + 1)
