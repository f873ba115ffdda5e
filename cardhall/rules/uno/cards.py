"""Faces and sides. A card is its place in the deck's starting order, and a side says which face it shows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from ..matching import bits

LIGHT_COLORS: Final = ("blue", "green", "red", "yellow")

NO_LIMIT: Final = 256  # more cards than any deck has

# How many cards each kind makes the next seat draw.
UNTIL_COLOR: Final = NO_LIMIT
PENALTIES: Final = {
    "draw-one": 1,
    "draw-two": 2,
    "draw-five": 5,
    "wild-draw-two": 2,
    "wild-draw-four": 4,
    "wild-draw-color": UNTIL_COLOR,
}


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    name: str
    color: str | None
    kind: str  # the number or symbol that it is matched by
    number: int  # 0 for a symbol too
    icon: str | None  # the tower shown on a Power Grab number
    points: int
    penalty: int
    code: int  # its place among the faces of its side

    @property
    def is_number(self) -> bool:
        return self.kind.isdigit()

    @property
    def is_wild_draw(self) -> bool:
        return self.color is None and self.penalty > 0


def _read_face(name: str, code: int, points: Mapping[str, int]) -> Face:
    color, _, kind = (None, "", name) if name.startswith("wild") else name.partition("-")
    if kind[0].isdigit():
        return Face(name, color, kind[0], int(kind[0]), kind[2:] or None, int(kind[0]), 0, code)
    return Face(name, color, kind, 0, None, points[kind], PENALTIES.get(kind, 0), code)


class Side:
    """One side of a deck, with the tables that make its rules quick to look up."""

    def __init__(self, name: str, names: Sequence[str], points: Mapping[str, int]) -> None:
        self.name = name
        self.by_name = {face: _read_face(face, code, points) for code, face in enumerate(sorted(set(names)))}
        self.colors = tuple(sorted({face.color for face in self.by_name.values() if face.color}))
        self.deck = range(len(names))
        # These three are indexed by card. `codes` is padded to serve as a table for `translate`.
        self.names = tuple(names)
        self.faces = tuple(self.by_name[face] for face in names)
        self.codes = bytes(face.code for face in self.faces).ljust(256)
        self.all = (1 << len(names)) - 1
        # The cards of each face, colour and kind, as a bit for each card. The colour None is the wilds.
        self.masks: dict[str | None, int] = {}
        for card, face in enumerate(self.faces):
            for key in (face.name, face.color, face.kind):
                self.masks[key] = self.masks.get(key, 0) | 1 << card
        # The cards that are not `playable`, as `translate` takes them.
        kinds = {None, *(face.kind for face in self.faces)}
        self.unplayable: dict[str | None, dict[str | None, bytes]] = {
            color: {kind: bytes(bits(self.all & ~self.playable(color, kind))) for kind in kinds}
            for color in self.colors
        }

    def playable(self, color: str | None, kind: str | None) -> int:
        """The mask of the cards that go on a colour and a kind. With None for the kind, only the colour counts."""
        return self.masks[None] | self.masks[color] | (self.masks[kind] if kind else 0)

    def show(self, cards: Sequence[int]) -> list[str]:
        names = self.names
        return [names[card] for card in cards]

    def worth(self, cards: Sequence[int]) -> int:
        faces = self.faces
        return sum([faces[card].points for card in cards])
