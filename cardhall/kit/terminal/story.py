"""Log entries in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from string import Formatter
from typing import Any

from rich.text import Text

from ..wording import printable
from .cards import card, cards

_SENTENCES = {
    "round_started": "\nRound {round}. {dealer} deals.",
    "opened": "The discard pile starts with {face}",
    "passed": "{seat} passes.",
    "color_named": "{seat} names {color}",
    "skipped": "{seat} loses a turn.",
    "reversed": "Play changes direction.",
    "reshuffled": "The discard pile is shuffled into a new draw pile.",
    "accepted": "{seat} doesn't challenge.",
    "hand_shown": "{seat} shows {faces}",
    "uno_called": "{seat} calls UNO!",
    "caught": "{seat} catches {target} without an UNO call!",
    "round_ended": "{seat} wins round {round} and scores {points}.",
    "flipped": "Everything turns to the {side} side, showing {top}",
    "tower_taken": "{seat} takes the {tower} tower.",
    "blocked": "{seat} blocks it with the {tower} tower.",
    "kept": "Instant UNO! {seat} keeps one card and sheds {count}.",
    "towers_returned": "The towers go back to the middle.",
    "laid": "{seat} lays {card}",
    "placed": "{seat} plays {card} on pile {pile}.",
    "missed": "{seat} is too late with {card} on pile {pile}.",
    "flip_called": "{seat} calls Flip! {target} takes both piles.",
    "row_swapped": "No one can play, so {seat} turns up a new row.",
}
_ENTRIES = {"resign": "{seat} resigns.", "forfeit": "{seat} forfeits.", "void": "The match is void."}
_SEAT_FIELDS = ("seat", "dealer", "target")
_CARD_FIELDS = ("face", "card", "color", "top")


def narrate(entry: Mapping[str, Any], names: Sequence[str]) -> Iterator[Text]:
    """Events that say nothing new to a reader, or that we don't know, are left out."""
    if entry["kind"] in _ENTRIES:
        yield _fill(_ENTRIES[entry["kind"]], entry, names)
    elif entry["by"] == "clock":
        yield _fill("{seat} is out of time, and the clock moves.", entry, names)
    for event in entry["events"]:
        if sentence := _sentence(event):
            yield _fill(sentence, event, names)


def _sentence(event: Mapping[str, Any]) -> str | None:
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
    return _SENTENCES.get(event["type"])


def _fill(sentence: str, fields: Mapping[str, Any], names: Sequence[str]) -> Text:
    text = Text()
    for words, field, _, _ in Formatter().parse(sentence):
        text.append(words)
        if field in _SEAT_FIELDS:
            text.append(printable(names[fields[field]]), "bold")
        elif field in _CARD_FIELDS:
            text.append(card(printable(fields[field])))
        elif field == "faces":
            text.append(cards(map(printable, fields[field])))
        elif field:
            text.append(printable(str(fields[field])))
    return text
