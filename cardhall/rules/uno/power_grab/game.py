"""UNO Power Grab: four towers block attacks, and holding them all cuts a hand to one card."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import combinations
from typing import Any, Final, Self

from cardhall.rules.events import Event, private
from cardhall.rules.game import View

from ..actions import TOWERS, Play, PlayTable, every_play, play_table
from ..cards import LIGHT_COLORS, Face, Side
from ..game import Uno
from ..house_rules import FAMILY_RULES, HOUSE_RULES
from ..shapes import UNO_EVENTS
from .shapes import Blocked, Kept, TowersReturned, TowerTaken, UnoPowerGrabView

TOWER_AGAINST: Final = {"draw-one": "u", "draw-two": "n", "wild-draw-four": "o", "skip": "bang"}
GRABS: Final = {"wild-grab": 1, "grab-two": 2}
_NO_TOWERS: Final = frozenset[str]()

_POINTS: Final = {
    **dict.fromkeys(("draw-one", "draw-two", "reverse", "skip"), 20),
    **dict.fromkeys(("grab-two", "wild-grab", "wild-draw-four"), 50),
}
_OF_EACH_COLOR: Final = [
    *"1234567899",
    *(f"{number}-{tower}" for number, tower in enumerate(TOWERS * 2, start=1)),
    *("draw-one", "draw-two", "skip") * 2,
    "reverse",
    "grab-two",
]
_DECK: Final = [f"{color}-{kind}" for color in LIGHT_COLORS for kind in _OF_EACH_COLOR]
FRONT: Final = Side("front", sorted(_DECK + ["wild-grab", "wild-draw-four"] * 4), _POINTS)


def _grabs(face: Face, held: frozenset[str]) -> list[tuple[str, ...]]:
    """The towers that a card may name. There is always one to take, as no turn starts with all four held."""
    others = [tower for tower in TOWERS if tower not in held]
    return list(combinations(others, min(GRABS.get(face.kind, 0), len(others))))


def _every_grab(face: Face) -> list[tuple[str, ...]]:
    return _grabs(face, _NO_TOWERS) + ([(tower,) for tower in TOWERS] if face.kind == "grab-two" else [])


def _keeps(faces: Iterable[str]) -> list[str]:
    return [f"keep {face}{call}" for face in faces for call in ("", " uno")]


@cache
def _play_table_holding(held: frozenset[str]) -> PlayTable:
    return play_table(FRONT, lambda face: _grabs(face, held))


class UnoPowerGrab(Uno):
    slug = "uno-power-grab"
    title = "UNO Power Grab"
    house_rules = HOUSE_RULES
    known_options = (*Uno.known_options, *(rule.option for rule in HOUSE_RULES))
    family_rules = FAMILY_RULES
    view_type = UnoPowerGrabView
    event_types = (*UNO_EVENTS, TowerTaken, Blocked, Kept, TowersReturned)
    pitch = "Grab towers to block attacks. Hold all four and drop to one card."
    showcase = ("red-1-u", "blue-6-n", "wild-grab", "green-3-o", "yellow-8-bang")
    observer_path = "cardhall.rules.uno.power_grab.observer:PowerGrabObserver"
    words_path = "cardhall.rules.uno.power_grab.words:PowerGrabWords"
    sides = (FRONT,)
    plays = every_play(sides, _every_grab)
    faces = FRONT.by_name

    towers: list[frozenset[str]]  # by seat

    @classmethod
    def every_action(cls) -> list[str]:
        return sorted(super().every_action() + _keeps(cls.faces))

    def _start_round(self, dealer: int, events: list[Event]) -> None:
        self.towers = [_NO_TOWERS] * self.seats
        super()._start_round(dealer, events)

    def kind_to_match(self) -> str | None:
        return None if self.opening and self.top.kind == "grab-two" else self.top.kind

    def _answers(self) -> list[str]:
        if self.phase != "keep":
            return super()._answers()
        return _keeps(set(FRONT.show(self.hands[self.current])))

    def _play_table(self, seat: int) -> PlayTable:
        return _play_table_holding(self.towers[seat])

    def shown_action(self, action: str) -> str | None:
        if action.startswith("keep"):
            return "keep uno" if action.endswith(" uno") else "keep"
        return action

    def _answer(self, seat: int, answer: str, events: list[Event]) -> None:
        if self.phase == "keep":
            self._keep(seat, self.faces[answer.split()[1]], answer.endswith(" uno"), events)
        else:
            super()._answer(seat, answer, events)

    def _take_effect(self, seat: int, play: Play, events: list[Event]) -> None:
        face = play.face
        if face.icon or play.towers:
            self._take_towers(seat, (face.icon,) if face.icon else play.towers, events)
        elif (tower := TOWER_AGAINST.get(face.kind)) in self.towers[self.current]:
            events.append({"type": "blocked", "seat": self.current, "attacker": seat, "tower": tower})
        else:
            super()._take_effect(seat, play, events)

    def _take_towers(self, seat: int, towers: tuple[str, ...], events: list[Event]) -> None:
        for tower in towers:
            if tower not in self.towers[seat]:
                holder = self._give_up(tower)
                self.towers[seat] |= {tower}
                events.append({"type": "tower_taken", "seat": seat, "tower": tower, "holder": holder})
        if len(self.towers[seat]) == len(TOWERS):
            if len(self.hands[seat]) > 1:
                self.phase, self.current = "keep", seat
            elif self.hands[seat]:
                self._return_towers(seat, events)

    def _give_up(self, tower: str) -> int | None:
        """Take a tower from the seat that holds it, if any does, and say which."""
        for seat, held in enumerate(self.towers):
            if tower in held:
                self.towers[seat] = held - {tower}
                return seat
        return None

    def _keep(self, seat: int, face: Face, uno: bool, events: list[Event]) -> None:
        rest = self.hands[seat]
        self.hands[seat] = bytearray([rest.pop(FRONT.show(rest).index(face.name))])
        self.discard[:0] = rest
        unseen = {"type": "kept", "seat": seat, "count": len(rest), "face": None, "discarded": None}
        events.append(private(seat, {**unseen, "face": face.name, "discarded": FRONT.show(rest)}, unseen))
        self._down_to_one(seat, uno, events)
        self._return_towers(seat, events)
        self.phase, self.current = "play", self.seat_after(seat)

    def _return_towers(self, seat: int, events: list[Event]) -> None:
        self.towers[seat] = _NO_TOWERS
        events.append({"type": "towers_returned", "seat": seat})

    def _holders(self) -> dict[str, int | None]:
        holders: dict[str, int | None] = dict.fromkeys(TOWERS)
        for seat, held in enumerate(self.towers):
            for tower in held:
                holders[tower] = seat
        return holders

    def _hand_out_towers(self, holders: Mapping[str, int | None]) -> None:
        self.towers = [_NO_TOWERS] * self.seats
        for tower, seat in holders.items():
            if seat is not None:
                self.towers[seat] |= {tower}

    def view(self, seat: int | None) -> View:
        view = super().view(seat)
        view["towers"] = self._holders()
        return view

    def read_view(self, view: View) -> None:
        super().read_view(view)
        self._hand_out_towers(view["towers"])

    def copy(self) -> Self:
        twin = super().copy()
        twin.towers = self.towers[:]
        return twin

    def save(self) -> dict[str, Any]:
        return super().save() | {"towers": self._holders()}

    @classmethod
    def load(cls, saved: Mapping[str, Any]) -> Self:
        game = super().load(saved)
        game._hand_out_towers(saved["towers"])
        return game
