"""The table as one seat sees it now, and the moves that it may type."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.text import Text

from ..wording import names_at
from .cards import card, cards
from .commands import numbered

Match = Mapping[str, Any]


def position(match: Match) -> RenderableType:
    if match["status"] == "waiting":
        return Text("Waiting for the other seats to fill.")
    lines = _uno if "hand" in match["view"] else _flip
    return Group(Rule(style="dim"), *lines(match["view"], names_at(match), match["you"]["seat"]), _choices(match))


def _uno(view: Match, names: Sequence[str], own: int) -> Iterator[Text]:
    width = max(map(len, names))
    for seat, name in enumerate(names):
        marker, count = "▶" if seat == view["current"] else " ", view["counts"][seat]
        line = Text(f"{marker} {name:{width}} {view['scores'][seat]:4} points {count:3} card{'s' * (count != 1)}")
        if towers := [tower for tower, holder in view.get("towers", {}).items() if holder == seat]:
            line.append(f"   towers: {' '.join(towers)}")
        if seat == view["exposed"]:
            line.append("   no UNO call!", "bold")
        yield line
        if "backs" in view and view["backs"][seat]:
            yield Text.assemble(("    backs ", "dim"), cards(view["backs"][seat]))

    pile = Text.assemble("\nTop   ", card(view["top"]))
    if view["color"] and not view["top"].startswith(view["color"]):
        pile.append(" colour ").append(card(view["color"]))
    pile.append(f"   {view['draw_count']} to draw", "dim")
    if view.get("draw_back"):
        pile.append(", the next backed ", "dim").append(card(view["draw_back"]))
    if len(names) > 2:
        pile.append(f"   play goes {'down' if view['direction'] == 1 else 'up'} the list", "dim")
    yield pile
    yield Text.assemble("Hand  ", cards(sorted(view["hand"])))


def _flip(view: Match, names: Sequence[str], own: int) -> Iterator[Text]:
    width = max(map(len, names))

    def row(seat: int) -> Text:
        left = (f"   {view['deck_counts'][seat]} in the deck", "dim")
        return Text.assemble(f"{names[seat]:{width}}  ", cards(view["rows"][seat]), left)

    yield row(1 - own)
    tops = view["tops"]
    yield Text.assemble(f"\n{'':{width}}  pile 0 ", card(tops[0]), "   pile 1 ", card(tops[1]), "\n")
    yield row(own)


def _choices(match: Match) -> RenderableType:
    menu = numbered(match)
    items = [Text.assemble((f"{number:2}", "bold"), " ", _action(action)) for number, action in enumerate(menu, 1)]
    items += [_action(action) for action in match["you"]["legal"] if action not in menu]
    if not items:
        waited_for = ", ".join(names_at(match)[seat] for seat in match["to_act"])
        return Text(f"\nWaiting for {waited_for}.", "dim")
    return Group(Text(), Columns(items, padding=(0, 3)))


def _action(action: str) -> Text:
    return Text(" ").join(map(card, action.split()))
