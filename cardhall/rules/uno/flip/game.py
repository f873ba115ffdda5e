"""UNO Flip: every card has a light and a dark face, and the other seats can see the one not in play."""

import csv
from importlib.resources import files
from typing import Final

from cardhall.rules.events import Event
from cardhall.rules.game import View

from ..actions import Play, PlayTable, every_play, play_table
from ..cards import Face, Side
from ..game import Uno
from ..house_rules import FAMILY_RULES, HOUSE_RULES
from ..sampling import Sampler
from ..shapes import UNO_EVENTS
from .shapes import Flipped, UnoFlipView

_POINTS: Final = {
    "draw-one": 10,
    "draw-five": 20,
    "reverse": 20,
    "skip": 20,
    "flip": 20,
    "skip-everyone": 30,
    "wild": 40,
    "wild-draw-two": 50,
    "wild-draw-color": 60,
}
_DECK: Final = list(csv.DictReader(files(__package__).joinpath("deck.csv").read_text().splitlines()))
LIGHT: Final = Side("light", [card["light"] for card in _DECK], _POINTS)
DARK: Final = Side("dark", [card["dark"] for card in _DECK], _POINTS)
OTHER_SIDE: Final = {LIGHT: DARK, DARK: LIGHT}
_PLAY_TABLES: Final = {side: play_table(side) for side in OTHER_SIDE}


class UnoFlip(Uno):
    __slots__ = ()

    slug = "uno-flip"
    title = "UNO Flip"
    house_rules = HOUSE_RULES
    known_options = (*Uno.known_options, *(rule.option for rule in HOUSE_RULES))
    family_rules = FAMILY_RULES
    view_type = UnoFlipView
    event_types = (*UNO_EVENTS, Flipped)
    pitch = "Every card has a dark side, and everyone can see yours but you."
    showcase = ("blue-7", "yellow-draw-one", "red-flip", "teal-draw-five", "pink-9")
    observer_path = "cardhall.rules.uno.flip.observer:UnoFlipObserver"
    words_path = "cardhall.rules.uno.flip.words:UnoFlipWords"
    sides = (LIGHT, DARK)
    plays = every_play(sides)
    faces = LIGHT.by_name | DARK.by_name

    def _play_table(self, seat: int) -> PlayTable:
        return _PLAY_TABLES[self.side]

    def _open(self, face: Face, events: list[Event]) -> None:
        if face.kind == "flip":
            self._turn_over(self.current, events)
        else:
            super()._open(face, events)

    def _take_effect(self, seat: int, play: Play, events: list[Event]) -> None:
        kind = play.face.kind
        if kind == "flip":
            self._turn_over(seat, events)
        elif kind == "skip-everyone":
            while self.current != seat:
                self._skip(self.current, events)
        else:
            super()._take_effect(seat, play, events)

    def _turn_over(self, namer: int, events: list[Event]) -> None:
        """`namer` is the seat that names the colour, should a wild come to show."""
        self.side = OTHER_SIDE[self.side]
        self.discard.reverse()
        self.draw_pile.reverse()
        self.color, self.kind = self.top.color, self.top.kind
        events.append({"type": "flipped", "side": self.side.name, "top": self.top.name})
        if self.color is None:
            self.phase, self.current = "color", namer

    def view(self, seat: int | None) -> View:
        view = super().view(seat)
        back = OTHER_SIDE[self.side]
        seated = view["hand"] is not None
        view["side"] = self.side.name
        view["draw_back"] = back.names[self.draw_pile[-1]] if self.draw_pile else None
        # Sorted, since the order of a hand would tell how long each card has been held.
        view["backs"] = [
            sorted(back.show(hand)) if seated and other != seat else None for other, hand in enumerate(self.hands)
        ]
        return view

    def open_view(self) -> View:
        """`backs` has every seat's, in the order of its hand."""
        return super().open_view() | {"backs": [OTHER_SIDE[self.side].show(hand) for hand in self.hands]}

    def _read_view(self, view: View, sampler: Sampler) -> None:
        self.side = LIGHT if view["side"] == "light" else DARK
        back = OTHER_SIDE[self.side]
        if view["draw_back"]:
            sampler.show(sampler.draw_pile[-1:], [view["draw_back"]], back)
        for places, backs in zip(sampler.hands, view["backs"], strict=True):
            if backs:
                sampler.show(sampler.rng.sample(places, len(places)), backs, back)
