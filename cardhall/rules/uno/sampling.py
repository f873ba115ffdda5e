"""Dealing an UNO table at random, so that it agrees with what one seat has seen."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random

from ..events import Event
from ..game import View
from .cards import Side
from .table import Table

# What each other seat is thought to hold: for some of its cards, the cards that each may be. Surest first.
Holdings = Mapping[int, Sequence[frozenset[int]]]


class Sampler:
    """Every card lies in one place, and each face that was seen narrows a place to a few cards.

    A two-sided card can be claimed by its front in one place and by its back in another, so taking the first card that
    fits can leave a later place with none. Cards are therefore matched to places, moving earlier picks when need be.
    """

    def __init__(self, table: Table, seat: int, view: View, rng: Random) -> None:
        self.table, self.seat, self.view, self.rng = table, seat, view, rng
        edges = accumulate([0, view["draw_count"], view["discard_count"], *view["counts"]])
        self.draw_pile, self.discard, *self.hands = (range(*span) for span in pairwise(edges))
        self._fits: dict[int, frozenset[int]] = {}  # by place
        self._place_of: dict[int, int] = {}  # by card

    def show(self, places: Iterable[int], faces: Iterable[str], side: Side) -> None:
        for place, face in zip(places, faces, strict=False):
            self._narrow(place, side.cards_named[face])

    def deal(self, events: Sequence[Event], hunches: Holdings | None) -> None:
        """Set the whole table. The view is taken up first, so that it holds even if the events don't fit it."""
        table, view = self.table, self.view
        table.round, table.dealer, table.direction = view["round"], view["dealer"], view["direction"]
        table.current, table.phase, table.color = view["current"], view["phase"], view["color"]
        table.exposed, table.scores, table.pending = view["exposed"], list(view["scores"]), view.get("pending", 0)
        self.show(self.hands[self.seat], view["hand"], table.side)
        self.show(self.discard[-1:], [view["top"]], table.side)

        events = since_last(events, "round_started")
        self._recall_discard(since_last(events, "reshuffled"))
        for seat, holding in (hunches or _shown_hands(since_last(events, "flipped"), table.side)).items():
            self._give(seat, holding)
        table.opening = self._is_opening(events)
        table.wild_draw = self._recall_wild_draw(events) if table.phase == "challenge" else None

        unseen = [card for card in table.side.deck if card not in self._place_of]
        cards = bytearray(sorted(unseen, key=lambda _: self.rng.random()))  # quicker than `shuffle`
        for card in sorted(self._place_of, key=self._place_of.__getitem__):
            cards.insert(self._place_of[card], card)
        table.draw_pile, table.discard, *table.hands = (
            cards[places.start : places.stop] for places in (self.draw_pile, self.discard, *self.hands)
        )
        table.kind = table.kind_to_match()

    def _narrow(self, place: int, cards: frozenset[int]) -> bool:
        """Hold a place to these cards, unless that contradicts what is known."""
        before = self._fits.get(place)
        if before is None:
            self._fits[place] = cards
            if self._fill(place, set()):
                return True
            del self._fits[place]
            return False
        held = next(card for card in before if self._place_of.get(card) == place)
        del self._place_of[held]
        self._fits[place] = cards & before
        if self._fill(place, set()):
            return True
        self._fits[place], self._place_of[held] = before, place
        return False

    def _fill(self, place: int, tried: set[int]) -> bool:
        """Find a card for a place, taking one from another place if that can be given another."""
        place_of = self._place_of
        if free := [card for card in self._fits[place] if card not in place_of]:
            place_of[free[int(self.rng.random() * len(free))]] = place
            return True
        taken = sorted(self._fits[place] - tried)
        tried.update(taken)
        self.rng.shuffle(taken)
        for card in taken:
            if self._fill(place_of[card], tried):
                place_of[card] = place
                return True
        return False

    def _recall_discard(self, events: Sequence[Event]) -> None:
        """Take the discard pile apart, from the last event back."""
        pile, side, sides = self.discard, self.table.side, self.table.sides
        for event in reversed(events):
            match event["type"]:
                case "played" | "opened":
                    self.show(pile[-1:], [event["face"]], side)
                    pile = pile[:-1]
                case "reshuffled":
                    self.show(pile[-1:], [event["top"]], side)
                case "flipped":
                    self.show(pile[-1:], [event["top"]], side)
                    pile, side = pile[::-1], sides[sides.index(side) - 1]
                case "kept":
                    self.show(pile, event["discarded"] or (), side)
                    pile = pile[event["count"] :]

    def _give(self, seat: int, holding: Iterable[frozenset[int]]) -> None:
        places = list(self.hands[seat])
        for cards in holding:
            # Places that are narrowed alike would fail alike.
            for place in {self._fits.get(place): place for place in places}.values():
                if self._narrow(place, cards):
                    places.remove(place)
                    break

    def _is_opening(self, events: Sequence[Event]) -> bool:
        """Without events, a pile of one card may also be left by a reshuffle, which is far rarer."""
        return len(self.discard) == 1 and not any(event["type"] == "played" for event in events)

    def _recall_wild_draw(self, events: Sequence[Event]) -> tuple[str | None, int]:
        table = self.table
        colors = [None, *(color for event in events if (color := color_set_by(event)))]
        color_before = colors[-2] if len(colors) > 2 else self.rng.choice(table.side.colors)
        caught = sum(event["count"] for event in since_last(events, "played") if event["type"] == "drew")
        return color_before, len(self.hands[(table.current - table.direction) % table.seats]) - caught


def _shown_hands(events: Sequence[Event], side: Side) -> Holdings:
    """The cards seen in a challenge stay in that hand until they are played."""
    shown: dict[int, list[str]] = {}
    for event in events:
        match event["type"]:
            case "hand_shown":
                shown[event["seat"]] = list(event["faces"])
            case "played" if event["face"] in shown.get(event["seat"], ()):
                shown[event["seat"]].remove(event["face"])
            case "hands_swapped" | "hands_passed":
                shown.clear()
            case "kept":
                shown.pop(event["seat"], None)
    return {seat: [side.cards_named[face] for face in faces] for seat, faces in shown.items()}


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
