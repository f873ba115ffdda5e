"""Log entries in plain sentences."""

from collections.abc import Iterator, Mapping, Sequence
from string import Formatter
from typing import Any

from rich.text import Text

from cardhall.wording import printable

from .cards import card, cards, words_for

_ENTRIES = {"resign": "{seat} resigns.", "forfeit": "{seat} forfeits.", "void": "The match is void."}
_SEAT_FIELDS = ("seat", "dealer", "target")
_CARD_FIELDS = ("face", "card", "color", "top")


def narrate(entry: Mapping[str, Any], names: Sequence[str], game: str | None = None) -> Iterator[Text]:
    """Events that have no sentence are left out. Without `game`, each takes the first sentence that any game has."""
    if entry["kind"] in _ENTRIES:
        yield _fill(_ENTRIES[entry["kind"]], entry, names, game)
    elif entry["by"] == "clock":
        yield _fill("{seat} is out of time, and the clock moves.", entry, names, game)
    known = words_for(game)
    for event in entry["events"]:
        if sentence := next(filter(None, (words.sentence(event) for words in known)), None):
            yield _fill(sentence, event, names, game)


def _fill(sentence: str, fields: Mapping[str, Any], names: Sequence[str], game: str | None) -> Text:
    text = Text()
    for words, field, _, _ in Formatter().parse(sentence):
        text.append(words)
        if field in _SEAT_FIELDS:
            text.append(printable(names[fields[field]]), "bold")
        elif field in _CARD_FIELDS:
            text.append(card(printable(str(fields[field])), game))
        elif field in ("faces", "cards"):
            text.append(cards((printable(str(face)) for face in fields[field]), game))
        elif field:
            text.append(printable(str(fields[field])))
    return text
