"""The UNO games in words."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, Final

from ..events import Event
from ..game import View
from ..options import Options
from ..words import Line, Piece, Position, Words
from . import rulebook
from .actions import Play
from .game import CAUGHT_PENALTY, Uno
from .house_rules import stacks
from .rulebook import count_cards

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


def seat_after(position: Position, seat: int, steps: int = 1) -> int:
    return int((seat + steps * position.view["direction"]) % len(position.view["counts"]))


class UnoWords(Words):
    game: type[Uno]
    own_rules: ClassVar[tuple[str, ...]] = ()
    """The paragraphs of the rules that only this game has."""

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

    def rules(self, options: Options) -> Iterator[str]:
        yield rulebook.scoring(options)
        yield from (rulebook.deck(side, len(self.game.sides)) for side in self.game.sides)
        yield f"With two players, a Reverse gives you {'another' if options['reverse_skips'] else 'no extra'} turn."
        yield rulebook.DEAL.format_map(options)
        yield rulebook.TURNS.format(wild="wild" if "wild" in self.game.faces else "wild-draw-four")
        yield from (*self.own_rules, rulebook.CHALLENGES, rulebook.CALLS, *rulebook.house_rules(options))
        yield f"After {options['max_moves']} moves the match stops, and the highest total wins."

    def points(self) -> list[str]:
        """What each kind of card but the numbers is worth, for the site's "How to play"."""
        worth = {(face.points, face.kind) for face in self.game.faces.values() if not face.is_number}
        return [f"{self.spoken(kind).title()} {points}" for points, kind in sorted(worth)]

    def describe(self, position: Position) -> Iterator[str]:
        own, view, options, names = position
        target = options["target_score"]
        yield "The match is one round." if target == 1 else f"Round {view['round']}. The first to {target} points wins."
        yield f"The top card is {self.spoken(view['top'])}. The colour in force is {view['color'] or 'not named yet'}."
        yield f"The draw pile has {count_cards(view['draw_count'])}."
        if view.get("pending"):
            yield f"The stack is {count_cards(view['pending'])}."
        yield "The seats, in the order of play:"
        for seat in (seat_after(position, own, steps) for steps in range(len(view["counts"]))):
            facts = [count_cards(view["counts"][seat]), f"{view['scores'][seat]} points", *self.about_seat(view, seat)]
            facts += ["to play"] * (seat == view["current"]) + ["no call of UNO"] * (seat == view["exposed"])
            yield f"- {'You' if seat == own else names[seat]}: {'; '.join(facts)}."
        yield f"Your hand: {', '.join(map(self.spoken, sorted(view['hand']))) or 'empty'}."

    def about_seat(self, view: View, seat: int) -> list[str]:
        return []

    def meaning(self, action: str, position: Position) -> str:
        own, view, options, names = position
        if play := self.game.plays.get(action):
            does = [f"Play {self.spoken(play.face.name)}" + (f" and name {play.color}" if play.color else "")]
            does += self.effects(play, position)
            if len(view["hand"]) == 1:
                does.append("you go out")
            elif play.uno:
                does.append("you call UNO")
            elif len(view["hand"]) == 2 and not (options.get("seven_zero") and play.face.kind in ("7", "0")):
                does.append("you don't call UNO, and can be caught")
            return "; ".join(filter(None, does)) + "."
        owed = count_cards(view["pending"]) if view.get("pending") else rulebook.penalty(self.game.faces[view["top"]])
        match action:
            case "draw":
                cards = "until a card fits" if options["draw_until_playable"] else "a card"
                return f"Draw {cards}. You choose again afterwards."
            case "pass":
                return "Keep what you drew, and end your turn."
            case "accept":
                return f"Draw {owed}, and miss your turn."
            case "challenge":
                player = names[seat_after(position, own, -1)]
                return f"If it was a bluff, {player} draws {owed}. If not, you do, and two more, and miss your turn."
            case "catch":
                return f"Make {names[view['exposed']]} draw {count_cards(CAUGHT_PENALTY)} for not calling UNO."
            case "uno":
                return "Call UNO, before someone catches you."
        return f"Name {action.removeprefix('color ')} as the colour."

    def effects(self, play: Play, position: Position) -> list[str]:
        own, view, options, names = position
        face, victim = play.face, names[seat_after(position, own)]
        if face.kind == "reverse" and len(view["counts"]) == 2 and options["reverse_skips"]:
            return ["you go again"]
        if len(view["hand"]) == 1 and not view.get("pending"):
            return [rulebook.effect(face, victim)]
        challenge = "it can be challenged" if face.is_wild_draw and not view.get("pending") else ""
        if options["stacking"] != "none" and stacks(face):
            return [f"{victim} owes {count_cards(view['pending'] + face.penalty)}", challenge]
        return [rulebook.effect(face, victim), challenge]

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
