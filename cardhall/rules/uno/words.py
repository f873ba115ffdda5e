"""The UNO games in a terminal."""

from collections.abc import Iterator, Sequence
from typing import Final

from ..events import Event
from ..game import View
from ..words import Line, Piece, Words

_STYLES: Final = {
    "blue": "bright_white on blue3",
    "green": "bright_white on dark_green",
    "red": "bright_white on red3",
    "yellow": "grey3 on gold1",
    "orange": "grey3 on dark_orange",
    "pink": "grey3 on hot_pink",
    "purple": "bright_white on purple4",
    "teal": "grey3 on dark_turquoise",
    "wild": "bold bright_white on grey30",
}


class UnoWords(Words):
    sentences = {
        "round_started": "\nRound {round}. {dealer} deals.",
        "opened": "The discard pile starts with {face}",
        "passed": "{seat} passes.",
        "color_named": "{seat} names {color}",
        "skipped": "{seat} loses a turn.",
        "reversed": "Play changes direction.",
        "reshuffled": "The discard pile is shuffled into a new draw pile.",
        "accepted": "{seat} accepts the penalty.",
        "stacked": "The cards owed come to {pending}.",
        "jumped_in": "{seat} jumps in!",
        "hand_shown": "{seat} shows {faces}",
        "uno_called": "{seat} calls UNO!",
        "caught": "{seat} catches {target} without an UNO call!",
        "round_ended": "{seat} wins round {round} and scores {points}.",
    }

    def sentence(self, event: Event) -> str | None:
        match event["type"]:
            case "played":
                return "{seat} plays {face} and names {color}" if event["color"] else "{seat} plays {face}"
            case "dealt":
                return "{seat} is dealt {faces}" if event["faces"] else None
            case "drew" if event["faces"]:
                return "{seat} draws {faces}"
            case "drew":
                return "{seat} draws a card." if event["count"] == 1 else "{seat} draws {count} cards."
            case "challenged":
                return "{seat} challenges {target}, who " + ("was bluffing." if event["guilty"] else "played fairly.")
        return super().sentence(event)

    def card(self, face: str) -> Piece:
        style = _STYLES.get(face.partition("-")[0])
        return (f" {face} ", style) if style else face

    def table(self, view: View, names: Sequence[str], own: int) -> Iterator[Line]:
        width = max(map(len, names))
        for seat, name in enumerate(names):
            marker, count = "▶" if seat == view["current"] else " ", view["counts"][seat]
            yield [
                f"{marker} {name:{width}} {view['scores'][seat]:4} points {count:3} card{'s' * (count != 1)}",
                ("   no UNO call!" if seat == view["exposed"] else "", "bold"),
                *self.beside_seat(view, seat),
            ]
            if "hands" in view:
                yield ["    ", *self.open_hand(view, seat)]
        yield []
        yield self.middle(view)
        if view["hand"] is not None:
            yield ["Hand  ", *self.cards(sorted(view["hand"]))]

    def open_hand(self, view: View, seat: int) -> Line:
        return self.cards(sorted(view["hands"][seat]))

    def beside_seat(self, view: View, seat: int) -> Line:
        return []

    def middle(self, view: View) -> Line:
        line: Line = ["Top   ", self.card(view["top"])]
        if view["color"] and not view["top"].startswith(view["color"]):
            line += [" colour ", self.card(view["color"])]
        if view.get("pending"):
            line.append((f"   {view['pending']} owed", "bold"))
        if len(view["counts"]) > 2:
            line.append((f"   play goes {'down' if view['direction'] == 1 else 'up'} the list", "dim"))
        return [*line, (f"   {view['draw_count']} to draw", "dim")]
