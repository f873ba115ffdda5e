"""A match in colour: its log in sentences, the table as one seat sees it now, and the moves that it may type."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from cardhall.rules import View, get_game
from cardhall.rules.narrator import Narrator
from cardhall.rules.words import Line, words_of
from cardhall.wording import names_at, printable

from .commands import numbered

Match = Mapping[str, Any]


def position(match: Match) -> RenderableType:
    if match["status"] == "waiting":
        return Text("Waiting for the other seats to fill.")
    lines = table(match["game"], match["view"], names_at(match), match["you"]["seat"])
    return Group(Rule(style="dim"), *lines, _choices(match))


def table(game: str, view: View, names: Sequence[str], own: int) -> list[Text]:
    """The lines that show the view of the seat `own`."""
    return [Text.assemble(*line) for line in words_of(get_game(game)).table(view, names, own)]


def _choices(match: Match) -> RenderableType:
    menu, game = numbered(match), match["game"]
    items = [
        Text.assemble((f"{number:2}", "bold"), " ", _action(action, game)) for number, action in enumerate(menu, 1)
    ]
    items += [_action(action, game) for action in match["you"]["legal"] if action not in menu]
    if not items:
        waited_for = ", ".join(names_at(match)[seat] for seat in match["to_act"])
        return Text(f"\nWaiting for {waited_for}.", "dim")
    return Group(Text(), Columns(items, padding=(0, 3)))


def _action(action: str, game: str) -> Text:
    return Text(" ").join(Text.assemble(words_of(get_game(game)).card(word)) for word in action.split())


class TerminalNarrator(Narrator):
    def cards(self, faces: Sequence[str]) -> Line:
        return self.words.cards(faces)

    def lines(self, entry: Mapping[str, Any]) -> list[Text]:
        return [_drawn(sentence) for sentence in self.sentences(entry)]


def _drawn(line: Line) -> Text:
    pieces = ((piece, "") if isinstance(piece, str) else piece for piece in line)
    return Text.assemble(*((printable(text), style) for text, style in pieces))
