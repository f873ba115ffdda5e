"""How UNO actions are spelt, and how they are read as people type them."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Final

from .cards import Face, Side

TOWERS: Final = ("u", "n", "o", "bang")

# By each face's code, the actions that play it, without their " uno".
PlayTable = tuple[tuple[str, ...], ...]
Grabs = Callable[[Face], Iterable[tuple[str, ...]]]


@dataclass(frozen=True, slots=True)
class Play:
    face: Face
    color: str | None  # named by a wild
    towers: tuple[str, ...]
    uno: bool
    target: int | None = None  # the seat that a 7 swaps hands with

    def __str__(self) -> str:
        target = None if self.target is None else str(self.target)
        words = ("play", self.face.name, self.color, *self.towers, target, "uno" if self.uno else None)
        return " ".join(word for word in words if word)


def _no_grabs(face: Face) -> Iterable[tuple[str, ...]]:
    return [()]


def ways_to_play(side: Side, face: Face, grabs: Grabs = _no_grabs) -> list[Play]:
    colors = (None,) if face.color else side.colors
    return [Play(face, color, towers, False) for color in colors for towers in grabs(face)]


def play_table(side: Side, grabs: Grabs = _no_grabs) -> PlayTable:
    return tuple(tuple(map(str, ways_to_play(side, face, grabs))) for face in side.by_name.values())


def every_play(sides: Sequence[Side], grabs: Grabs = _no_grabs) -> dict[str, Play]:
    """Each `play` that can ever be legal, by its action."""
    quiet = [play for side in sides for face in side.by_name.values() for play in ways_to_play(side, face, grabs)]
    return {str(play): play for play in quiet + [replace(play, uno=True) for play in quiet]}


_NUMBER_WORDS: Final = {"1": "one", "2": "two", "4": "four", "5": "five"}
_RESPELLINGS: Final[list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]]] = [
    (re.compile(r"(uno|catch|challenge)!+"), r"\1"),
    (re.compile("!"), " bang "),
    (re.compile(r"\+"), " draw "),
    (re.compile(r"[\s\ufeff_,\u2010-\u2015-]+"), " "),
    (re.compile("colour"), "color"),
    (re.compile(r"\b(draw|grab) ?([1245])\b"), lambda found: f"{found[1]} {_NUMBER_WORDS[found[2]]}"),
]
_LONGEST_FACE: Final = 3  # words
_WORD_ORDER: Final = {word: place for place, word in enumerate((*TOWERS, "uno"), start=1)}


def respell(typed: str, faces: Collection[str]) -> str:
    """`Play Red Grab 2 ! U` as `play red-grab-two u bang`. What is no action comes out as no action."""
    text = typed.lower()
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    words = text.split()
    for end in range(1 + _LONGEST_FACE, 1, -1):
        face = "-".join(words[1:end])
        if face in faces:
            return " ".join([words[0], face, *sorted(words[end:], key=lambda word: _WORD_ORDER.get(word, 0))])
    return " ".join(words)
