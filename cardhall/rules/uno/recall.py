"""Following each card of an UNO round through the events that one seat is told."""

from collections.abc import Sequence
from copy import copy
from itertools import accumulate, pairwise
from typing import Self

from ..events import Event
from ..game import View
from ..options import Options
from .candidates import Candidates, Contradiction
from .cards import Side


def color_set_by(event: Event) -> str | None:
    """The colour that an event puts in force, if it does."""
    if event["type"] not in ("opened", "played", "flipped", "color_named"):
        return None
    color: str = event.get("color") or (event.get("face") or event["top"]).partition("-")[0]
    return None if color == "wild" else color


def since_last(events: Sequence[Event], kind: str) -> Sequence[Event]:
    """The events from the last of this type on, or all of them."""
    for place in range(len(events) - 1, -1, -1):
        if events[place]["type"] == kind:
            return events[place:]
    return events


def _passed(hands: list[list[int]], direction: int) -> list[list[int]]:
    return hands[-direction:] + hands[:-direction]


class Recall:
    """The piles hold slots of `candidates`, top last. A method named `_on_TYPE` reads the events of that type."""

    def __init__(
        self, sides: tuple[Side, ...], seat: int, options: Options, events: Sequence[Event], view: View
    ) -> None:
        """The table as it was before these events, with no card known. They may begin in mid-round."""
        self.sides, self.seat, self.options = sides, seat, options
        self.candidates = Candidates(sides)
        self.side = next((side for side in sides if side.name == view.get("side")), sides[0])
        self._lay_out([view["draw_count"], view["discard_count"], *view["counts"]])
        for event in reversed(events):
            self._undo(event)
        self._lay_out(self._sizes())  # so that the slots' numbers don't depend on how many events came at once
        self.color: str | None = None
        self.kind: str | None = None
        self.color_before: str | None = None  # that the top card was played on
        self.opening = len(self.discard) <= 1  # a reshuffle can leave one card too, but that is far rarer
        self.just_drawn: list[int] = []  # on this turn: only one of these can be played now
        self.caught = 0  # cards that a catch has added to a hand since the top card was played
        self._draws_to_color = False

    def _lay_out(self, sizes: list[int]) -> None:
        spans = pairwise(accumulate(sizes, initial=0))
        self.draw_pile, self.discard, *self.hands = (list(range(*span)) for span in spans)

    def _sizes(self) -> list[int]:
        return [len(pile) for pile in (self.draw_pile, self.discard, *self.hands)]

    def _undo(self, event: Event) -> None:
        hands = self.hands
        match event["type"]:
            case "dealt" | "drew":
                _move(hands[event["seat"]], self.draw_pile, event["count"])
            case "opened":
                _move(self.discard, self.draw_pile, 1)
            case "played" | "kept":
                _move(self.discard, hands[event["seat"]], event.get("count", 1))
            case "reshuffled":
                # The draw that needed it was undone first, so the pile has at least this many.
                _move(self.draw_pile, self.discard, event["count"])
            case "flipped":
                self.side = self.back
            case "hands_swapped":
                self._on_hands_swapped(event)
            case "hands_passed":
                self.hands = _passed(hands, -event["direction"])

    def copy(self) -> Self:
        twin = copy(self)
        twin.candidates, twin.hands = self.candidates.copy(), [hand[:] for hand in self.hands]
        twin.draw_pile, twin.discard = self.draw_pile[:], self.discard[:]
        return twin

    @property
    def back(self) -> Side:
        """The side not in play, which in a one-sided deck is the same one."""
        return self.sides[self.sides.index(self.side) - 1]

    def read(self, events: Sequence[Event]) -> None:
        """Raises Contradiction."""
        for place, event in enumerate(events):
            if event["type"] == "played":
                self._on_played(event, _backs_after(events, place))
            elif handler := getattr(self, f"_on_{event['type']}", None):
                handler(event)
            self.color = color_set_by(event) or self.color

    def see(self, view: View) -> None:
        """Take in what a view shows, which a whole log has told already. Raises Contradiction."""
        if self._sizes() != [view["draw_count"], view["discard_count"], *view["counts"]]:
            raise Contradiction
        self._see_hand(self.hands[self.seat], view["hand"], self.side)
        self.candidates.narrow(self.discard[-1], self.side.masks[view["top"]])
        self._on_draw_back_seen({"back": view.get("draw_back")})
        for hand, backs in zip(self.hands, view.get("backs", ()), strict=False):
            if backs:
                self._see_in_any_order(hand, backs, self.back)

    def _see_in_order(self, slots: Sequence[int], faces: Sequence[str], side: Side) -> None:
        for slot, face in zip(slots, faces, strict=False):
            self.candidates.narrow(slot, side.masks[face])

    def _see_in_any_order(self, slots: Sequence[int], faces: Sequence[str], side: Side) -> list[int]:
        """Gives the slots in the order of the faces."""
        masks = self.candidates.masks
        known: dict[str, list[int]] = {}
        for slot in slots:
            face = side.names[masks[slot].bit_length() - 1]
            if not masks[slot] & ~side.masks[face]:
                known.setdefault(face, []).append(slot)
        found = [known[face].pop(0) if known.get(face) else None for face in faces]
        rest = [slot for slot in slots if slot not in found]
        if rest:
            wanted = [side.masks[face] for face, slot in zip(faces, found, strict=True) if slot is None]
            self.candidates.regroup(rest, wanted)
        return [rest.pop(0) if slot is None else slot for slot in found]

    def _see_hand(self, hand: list[int], faces: Sequence[str], side: Side) -> None:
        """For a hand whose order the seat may not have followed, or that a bot has sorted."""
        hand[:] = self._see_in_any_order(hand, faces, side)

    def _playable(self) -> int:
        return self.side.playable(self.color, self.kind)

    def _plays_if_it_can(self, seat: int) -> bool:
        return bool(self.options["force_play"])

    def _narrow_all(self, slots: Sequence[int], mask: int) -> None:
        for slot in slots:
            self.candidates.narrow(slot, mask)

    def _show_top(self, face: str) -> None:
        self.candidates.narrow(self.discard[-1], self.side.masks[face])
        self.kind = self.side.by_name[face].kind

    def _on_dealt(self, event: Event) -> None:
        dealt = _move(self.draw_pile, self.hands[event["seat"]], event["count"])
        self._see_in_order(dealt, event.get("faces") or (), self.side)

    def _on_opened(self, event: Event) -> None:
        _move(self.draw_pile, self.discard, 1)
        self._show_top(event["face"])
        if self.kind == "grab-two":  # it is matched by colour alone
            self.kind = None

    def _on_played(self, event: Event, backs: Event | None) -> None:
        seat, wanted = event["seat"], self.side.masks[event["face"]]
        hand = self.hands[seat]
        if backs and backs["of"] == "played":
            wanted &= self.back.masks[backs["backs"][0]]
        if backs and backs["of"] == "hand" and not self.just_drawn:
            # A Flip: the faces that stay in the hand are about to show as its backs, and say which card went.
            self.candidates.regroup(hand, [*(self.side.masks[face] for face in backs["backs"]), wanted])
            slot = hand.pop()
        else:
            slot = self.candidates.take(self.just_drawn[:] or hand[:], wanted, in_order=seat == self.seat)
            hand.remove(slot)
        self.discard.append(slot)
        self._show_top(event["face"])
        self.color_before, self.opening, self.just_drawn, self.caught = self.color, False, [], 0
        self._draws_to_color = self.kind == "wild-draw-color"

    def _on_drew(self, event: Event) -> None:
        hand, reason = self.hands[event["seat"]], event["reason"]
        on_turn = reason == "turn" and self.color is not None
        if on_turn and self._plays_if_it_can(event["seat"]):
            self._narrow_all(hand, ~self._playable())
        drawn = _move(self.draw_pile, hand, event["count"])
        self._see_in_order(drawn, event["faces"] or (), self.side)
        if on_turn and self.options["draw_until_playable"]:
            self._drew_until(drawn, self._playable())
        if reason == "turn":
            self.just_drawn = drawn[-1:]
        elif reason == "caught":
            self.caught += len(drawn)
        elif self._draws_to_color:
            self._drew_until(drawn, self.side.masks[self.color])
            self._draws_to_color = False

    def _drew_until(self, drawn: list[int], stops: int) -> None:
        self._narrow_all(drawn[:-1], ~stops)
        if self.draw_pile or len(self.discard) > 1:  # or else it may have run out of cards
            self._narrow_all(drawn[-1:], stops)

    def _on_passed(self, event: Event) -> None:
        if self._plays_if_it_can(event["seat"]) and self.color:
            self._narrow_all(self.just_drawn, ~self._playable())
        self.just_drawn = []

    def _on_reshuffled(self, event: Event) -> None:
        """It is told before the draw that needed it, so what is left of the old pile stays on top."""
        self.candidates.narrow(self.discard[-1], self.side.masks[event["top"]])
        self.candidates.shuffle(self.discard[:-1])
        self.draw_pile[:0], self.discard = self.discard[:-1], self.discard[-1:]

    def _on_challenged(self, event: Event) -> None:
        """The whole table hears the verdict. The challenger is shown the hand too, in the next event."""
        if self.color_before is None or self.seat in (event["seat"], event["target"]):
            return
        hand = self.hands[event["target"]]
        held, color = hand[: len(hand) - self.caught], self.side.masks[self.color_before]
        if event["guilty"]:
            self.candidates.take(held, color)
        else:
            self._narrow_all(held, ~color)

    def _on_hand_shown(self, event: Event) -> None:
        faces, hand = event["faces"], self.hands[event["seat"]]
        hand[: len(faces)] = self._see_in_any_order(hand[: len(faces)], faces, self.side)

    def _on_flipped(self, event: Event) -> None:
        self.side = self.back
        self.draw_pile.reverse()
        self.discard.reverse()
        self._show_top(event["top"])

    def _on_hand_turned(self, event: Event) -> None:
        self._see_in_order(self.hands[self.seat], event["faces"], self.side)

    def _on_backs_seen(self, event: Event) -> None:
        hand, backs = self.hands[event["seat"]], event["backs"]
        if event["of"] == "hand":
            self._see_in_any_order(hand, backs, self.back)
        elif event["of"] == "drew":
            drawn = hand[-len(backs) :]
            self._see_in_any_order(drawn, backs, self.back)
            self.just_drawn = self.just_drawn and drawn

    def _on_draw_back_seen(self, event: Event) -> None:
        if event["back"]:
            self._see_in_order(self.draw_pile[-1:], [event["back"]], self.back)

    def _on_kept(self, event: Event) -> None:
        hand = self.hands[event["seat"]]
        if event["face"]:
            self._see_hand(hand, [*event["discarded"], event["face"]], self.side)
        else:
            self.candidates.shuffle(hand)
        self.discard[:0], hand[:] = hand[:-1], hand[-1:]

    def _on_hands_swapped(self, event: Event) -> None:
        hands, one, other = self.hands, event["seat"], event["target"]
        hands[one], hands[other] = hands[other], hands[one]

    def _on_hands_passed(self, event: Event) -> None:
        self.hands = _passed(self.hands, event["direction"])

    def _on_hand_received(self, event: Event) -> None:
        self._see_hand(self.hands[self.seat], event["faces"], self.side)


def _move(source: list[int], to: list[int], count: int) -> list[int]:
    """Move cards one at a time, from the top of one pile to the top of another."""
    if count > len(source):
        raise Contradiction
    moved = [source.pop() for _ in range(count)]
    to += moved
    return moved


def _backs_after(events: Sequence[Event], place: int) -> Event | None:
    """The backs that were told of the hand that played at `place`, which come later in the same move."""
    for later in range(place + 1, len(events)):
        event = events[later]
        if event["type"] == "backs_seen" and event["seat"] == events[place]["seat"] and event["of"] != "drew":
            return event
        if event["type"] in ("played", "draw_back_seen"):
            break
    return None
