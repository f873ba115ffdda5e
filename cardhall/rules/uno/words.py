"""The UNO games in words."""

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


def count_cards(count: int) -> str:
    return f"{count} card{'s' * (count != 1)}"


class UnoWords(Words):
    sentences = {
        "round_started": "Round {round}. {dealer} dealt.",
        "opened": "The first card was {face}.",
        "passed": "{seat} passed.",
        "color_named": "{seat} named {color}.",
        "skipped": "{seat} missed a turn.",
        "reversed": "Play changed direction.",
        "reshuffled": "The discards were shuffled into a new draw pile.",
        "accepted": "{seat} accepted it.",
        "jumped_in": "{seat} jumped in!",
        "hand_shown": "{seat} held {faces}.",
        "caught": "{seat} caught {target} without a call of UNO.",
    }

    def worth_telling(self, events: Sequence[Event]) -> Sequence[Event]:
        """A lost challenge is two `drew` events: the penalty, and two more cards."""
        draws = [place for place, event in enumerate(events) if event["type"] == "drew"]
        if len(draws) < 2 or events[0]["type"] != "challenged":
            return events
        penalty, extra = events[draws[0]], events[draws[1]]
        faces = penalty["faces"] and penalty["faces"] + extra["faces"]
        both = {**penalty, "count": penalty["count"] + extra["count"], "extra": extra["count"], "faces": faces}
        return [both if place == draws[0] else event for place, event in enumerate(events) if place != draws[1]]

    def sentence(self, event: Event) -> str | None:
        match event["type"]:
            case "played":
                return "{seat} played {face} and named {color}." if event["color"] else "{seat} played {face}."
            case "dealt":
                return "{seat} received {faces}." if event["faces"] else None
            case "drew" if event["faces"] and event["count"] == 1:
                return "{seat} drew {faces}."
            case "drew":
                extra = ", {extra} of them for the lost challenge" if "extra" in event else ""
                return f"{{seat}} drew {count_cards(event['count'])}{extra}{': {faces}' if event['faces'] else ''}."
            case "challenged":
                held, verdict = ("", "a bluff") if event["guilty"] else ("no ", "honest")
                reason = f", who held {held}{{color}}" if "color" in event else ""
                return f"{{seat}} challenged {{target}}{reason}: it was {verdict}."
            case "uno_called":
                return "{seat} called UNO just in time!" if event["late"] else "{seat} called UNO!"
            case "stacked":
                return f"The stack is {count_cards(event['pending'])}."
            case "round_ended":
                return f"{{seat}} {'went out' if event['went_out'] else 'had the cheapest hand'} and scored {{points}}."
        return super().sentence(event)

    def spoken(self, face: str) -> str:
        first, *rest = face.replace("color", "colour").split("-")
        return " ".join(["Wild" if first == "wild" else first, *map(str.capitalize, rest)])

    def card(self, face: str) -> Piece:
        style = _STYLES.get(face.partition("-")[0])
        return (f" {face} ", style) if style else face

    def table(self, view: View, names: Sequence[str], own: int) -> Iterator[Line]:
        width = max(map(len, names))
        for seat, name in enumerate(names):
            marker, count = "▶" if seat == view["current"] else " ", view["counts"][seat]
            yield [
                f"{marker} {name:{width}} {view['scores'][seat]:4} points {count_cards(count):>9}",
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
