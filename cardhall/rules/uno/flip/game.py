"""UNO Flip: every card has a light and a dark face, and the other seats can see the one not in play."""

import csv
from importlib.resources import files
from typing import Final, Self

from cardhall.rules.additions import Addition
from cardhall.rules.events import Event, others_only, private
from cardhall.rules.game import View
from cardhall.rules.options import Options

from ..actions import Play, PlayTable, every_play, play_table
from ..cards import Face, Side
from ..game import Uno
from ..house_rules import FAMILY_RULES, HOUSE_RULES
from ..shapes import UNO_EVENTS
from .shapes import BacksSeen, DrawBackSeen, Flipped, HandTurned, UnoFlipView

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
    slug = "uno-flip"
    title = "UNO Flip"
    house_rules = HOUSE_RULES
    known_options = (*Uno.known_options, *(rule.option for rule in HOUSE_RULES))
    family_rules = FAMILY_RULES
    view_type = UnoFlipView
    event_types = (*UNO_EVENTS, Flipped, BacksSeen, DrawBackSeen, HandTurned)
    additions = (*Uno.additions, Addition(2, event_types=("backs_seen", "draw_back_seen", "hand_turned")))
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

    # Backs are told at the end of each move, so that the log holds what the views show and no more: not the order
    # of cards that were drawn together, nor backs that a Flip or a new deal hid again within the move.

    @classmethod
    def _deal(cls, seats: int, seed: bytes, options: Options) -> tuple[Self, list[Event]]:
        game, events = super()._deal(seats, seed, options)
        game._tell_all_backs(events, turned=game.side is DARK)
        return game, events

    def _act(self, seat: int, action: str, events: list[Event]) -> None:
        # A pass, a draw and a plain play are most moves, so they take the short way.
        if action == "pass":
            events.append({"type": "passed", "seat": seat})
            self.phase, self.current, self.exposed = "play", (seat + self.direction) % self.seats, None
            return
        side, round = self.side, self.round
        if action == "draw":
            if drawn := self._draw_for_turn(seat, events):
                self.phase, self.exposed = "drawn", None
                self._tell_drawn_backs(seat, drawn, events)
                return
            self._end_blocked_round(seat, events)
        elif play := self.plays.get(action):
            self.exposed = None
            self._play(seat, play, events)
            if len(events) == 1:
                backs = [OTHER_SIDE[side].names[self.discard[-1]]]
                events.append(others_only(seat, {"type": "backs_seen", "seat": seat, "of": "played", "backs": backs}))
                return
        else:
            Uno._act(self, seat, action, events)
        ending = events.pop() if self.result else None
        if self.round != round:
            self._tell_all_backs(events, turned=self.side is DARK)
        elif self.side is not side:
            self._tell_all_backs(events, turned=True)
        else:
            self._tell_moved_backs(events)
        if ending:
            events.append(ending)

    def _tell_all_backs(self, events: list[Event], turned: bool) -> None:
        back = OTHER_SIDE[self.side]
        for seat, hand in enumerate(self.hands):
            if turned:
                events.append(private(seat, {"type": "hand_turned", "seat": seat, "faces": self.side.show(hand)}, None))
            backs = sorted(back.show(hand))
            events.append(others_only(seat, {"type": "backs_seen", "seat": seat, "of": "hand", "backs": backs}))
        events.append({"type": "draw_back_seen", "back": back.names[self.draw_pile[-1]] if self.draw_pile else None})

    def _tell_moved_backs(self, events: list[Event]) -> None:
        """In one move, at most one seat plays and one draws."""
        player, drawer, drawn = None, 0, 0
        for event in events:
            kind = event["type"]
            if kind == "private" and event["others"]:  # only `drew` has a form for the others here
                drawer, drawn = event["seat"], drawn + event["others"]["count"]
            elif kind == "played":
                player = event["seat"]
        if player is not None:
            backs = [OTHER_SIDE[self.side].names[self.discard[-1]]]
            events.append(others_only(player, {"type": "backs_seen", "seat": player, "of": "played", "backs": backs}))
        if drawn:
            self._tell_drawn_backs(drawer, drawn, events)

    def _tell_drawn_backs(self, seat: int, count: int, events: list[Event]) -> None:
        names, hand, pile = OTHER_SIDE[self.side].names, self.hands[seat], self.draw_pile
        backs = [names[hand[-1]]] if count == 1 else sorted([names[card] for card in hand[-count:]])
        events.append(others_only(seat, {"type": "backs_seen", "seat": seat, "of": "drew", "backs": backs}))
        events.append({"type": "draw_back_seen", "back": names[pile[-1]] if pile else None})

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
