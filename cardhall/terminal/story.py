"""Log entries in sentences, with their cards in colour."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.text import Text

from cardhall.rules.narrator import Narrator
from cardhall.rules.words import Line
from cardhall.wording import printable


class TerminalNarrator(Narrator):
    def cards(self, faces: Sequence[str]) -> Line:
        return self.words.cards(faces)

    def lines(self, entry: Mapping[str, Any]) -> list[Text]:
        return [_drawn(sentence) for sentence in self.sentences(entry)]


def _drawn(line: Line) -> Text:
    pieces = ((piece, "") if isinstance(piece, str) else piece for piece in line)
    return Text.assemble(*((printable(text), style) for text, style in pieces))
