"""Classic UNO: the shared rules, with the deck of 108."""

from typing import Final

from ..actions import PlayTable, every_play, play_table
from ..cards import LIGHT_COLORS, Side
from ..game import Uno
from ..house_rules import FAMILY_RULES, HOUSE_RULES
from ..shapes import UNO_EVENTS
from .seven_zero import SevenZero, swaps
from .shapes import ClassicUnoView, HandReceived, HandsPassed, HandsSwapped

_POINTS: Final = {"draw-two": 20, "reverse": 20, "skip": 20, "wild": 50, "wild-draw-four": 50}
_OF_EACH_COLOR: Final = ["0", *(*"123456789", "draw-two", "reverse", "skip") * 2]
_DECK: Final = [f"{color}-{kind}" for color in LIGHT_COLORS for kind in _OF_EACH_COLOR] + ["wild", "wild-draw-four"] * 4
FRONT: Final = Side("front", sorted(_DECK), _POINTS)
_PLAY_TABLE: Final = play_table(FRONT)


class ClassicUno(Uno):
    slug = "uno"
    title = "UNO"
    house_rules = (SevenZero, *HOUSE_RULES)  # type: ignore[type-abstract]
    known_options = (*Uno.known_options, *(rule.option for rule in HOUSE_RULES), SevenZero.option)
    family_rules = {**FAMILY_RULES, "seven_zero": True}
    additions = ()
    view_type = ClassicUnoView
    event_types = (*UNO_EVENTS, HandsSwapped, HandsPassed, HandReceived)
    pitch = "The one that everyone knows, as printed or by your family's rules."
    showcase = ("red-7", "yellow-skip", "wild-draw-four", "green-reverse", "blue-0")
    words_path = "cardhall.rules.uno.classic.words:ClassicUnoWords"
    sides = (FRONT,)
    plays = every_play(sides) | swaps(FRONT, Uno.max_seats)
    faces = FRONT.by_name

    def _play_table(self, seat: int) -> PlayTable:
        return _PLAY_TABLE
