"""A match in sentences. The terminal, the site, the API and `turn.describe()` all tell it through this."""

from collections.abc import Iterator, Mapping, Sequence
from string import Formatter
from typing import Any, Final

from .game import Game, View
from .options import Options
from .registry import get_game
from .words import Line, Position, words_of

ENDINGS: Final = {"resigned": "by resignation", "forfeit": "by forfeit", "move_limit": "at the move limit"}

_ENTRIES: Final = {
    "resign": "{seat} resigned.",
    "forfeit": "{seat} forfeited.",
    "void": "The match was made void.",
}
_SEAT_FIELDS: Final = ("seat", "dealer", "target", "holder")
_CARD_FIELDS: Final = ("face", "card", "color", "top")
_CARDS_FIELDS: Final = ("faces", "cards")


def rules_text(game: str, options: Mapping[str, object] | None = None) -> str:
    """The rules of a game, as it is played with these options. Raises BadSetup."""
    rules = get_game(game)
    return "\n\n".join([f"# {rules.title}", *words_of(rules).rules(rules.check_setup(rules.min_seats, options))])


def since_last_move(log: Sequence[Mapping[str, Any]], seat: int) -> Sequence[Mapping[str, Any]]:
    """The move itself is included, since it tells what the seat drew or what its challenge showed."""
    own = (place for place in reversed(range(len(log))) if log[place]["seat"] == seat and log[place]["kind"] == "move")
    return log[next(own, 0) :]


def plain(line: Line) -> str:
    return "".join(piece if isinstance(piece, str) else piece[0] for piece in line)


class Narrator:
    """Puts into words what one viewer was told. It is never given the game itself, so it has no secret to let out."""

    def __init__(self, game: type[Game], names: Sequence[str], own: int | None = None) -> None:
        """The seat `own` is called "you"."""
        self.words, self.names, self.own = words_of(game), names, own

    def situation(self, match: Mapping[str, Any], news: Sequence[Mapping[str, Any]]) -> str:
        """`turn` for a match as the API gives it to one of its players, in any state."""
        you, result = match["you"], match["result"]
        if match["status"] == "waiting":
            return "The cards have not been dealt yet."
        if result:
            scores = ", ".join(f"{self.name(seat)} {score}" for seat, score in enumerate(result["scores"]))
            return "\n".join(
                [*map(self.text, news), f"The match is over. {self.verdict(result)} The scores: {scores}."]
            )
        if match["status"] == "void":
            return _ENTRIES["void"]
        if match["seats"][you["seat"]]["left"]:
            return "You have left this match."
        text = self.turn(news, match["view"], match["options"], you["legal"], you["seat"] in match["to_act"])
        return text if you["time_left_ms"] is None else f"You have {you['time_left_ms'] // 1000} seconds.\n\n{text}"

    def turn(
        self, news: Sequence[Mapping[str, Any]], view: View, options: Options, legal: Sequence[str], due: bool
    ) -> str:
        """The own seat's turn: these log entries, the table, and each legal action with what it does."""
        assert self.own is not None
        position = Position(self.own, view, self.words.game.with_defaults(options), self.names)
        actions = [f"- {action}: {self.words.meaning(action, position)}".removesuffix(": ") for action in legal]
        prompt = "Your move. Choose one of:" if due else "It is not your turn, but you may choose one of:"
        parts = [
            ["What has happened:", *map(self.text, news)] if news else [],
            [f"The table ({self.words.game.title}, you are seat {self.own}):", *self.words.describe(position)],
            [prompt, *actions] if legal else ["You have no move to make."],
        ]
        return "\n\n".join("\n".join(part) for part in parts if part)

    def text(self, entry: Mapping[str, Any]) -> str:
        return " ".join(map(plain, self.sentences(entry)))

    def sentences(self, entry: Mapping[str, Any]) -> Iterator[Line]:
        """`entry` is a log entry as the API gives it. Each has at least one sentence."""
        if entry["kind"] in _ENTRIES:
            yield self.fill(_ENTRIES[entry["kind"]], entry)
            return
        if entry["by"] == "clock":
            yield self.fill("No move came from {seat}, so one was made by default.", entry)
        events = self.words.worth_telling(entry["events"])
        if told := [self.fill(sentence, event) for event in events if (sentence := self.words.sentence(event))]:
            yield from told
        elif entry["kind"] == "start":
            yield ["The cards were dealt."]
        else:
            yield self.fill("{seat} chose {action}." if entry["action"] else "{seat} chose a move.", entry)
        if events and events[-1]["type"] == "match_ended":
            yield [self.verdict(events[-1])]

    def verdict(self, result: Mapping[str, Any]) -> str:
        winner, *others = (seat for seat, rank in enumerate(result["ranks"]) if rank == 1)
        how = f" {ENDINGS[result['ending']]}" if result["ending"] in ENDINGS else ""
        return f"A draw{how}." if others else f"{self.name(winner, first=True)} won{how}!"

    def name(self, seat: int, *, first: bool = False) -> str:
        """`first` is for the first word of a sentence."""
        return self.names[seat] if seat != self.own else "You" if first else "you"

    def fill(self, sentence: str, fields: Mapping[str, Any]) -> Line:
        line: Line = []
        for before, field, _, _ in Formatter().parse(sentence):
            line += [before] if before else []
            if field in _SEAT_FIELDS:
                line.append((self.name(fields[field], first=not line or before.endswith(". ")), "bold"))
            elif field in _CARD_FIELDS:
                line += self.cards([fields[field]])
            elif field in _CARDS_FIELDS:
                line += self.cards(fields[field])
            elif field:
                line.append(str(fields[field]))
        return line

    def cards(self, faces: Sequence[str]) -> Line:
        return [", ".join(map(self.words.spoken, faces))]
