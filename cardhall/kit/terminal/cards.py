"""Coloured cards. Each still spells its name, so colour is never the only cue."""

from collections.abc import Iterable

from rich.text import Text

_STYLES = {
    "blue": "bright_white on blue3",
    "green": "bright_white on dark_green",
    "red": "bright_white on red3",
    "yellow": "grey3 on gold1",
    "orange": "grey3 on dark_orange",
    "pink": "grey3 on hot_pink",
    "purple": "bright_white on purple4",
    "teal": "grey3 on dark_turquoise",
    "wild": "bold bright_white on grey30",
    "joker": "dark_magenta on grey93",
}
_SUITS = {"c": ("♣", "grey3"), "d": ("♦", "red3"), "h": ("♥", "red3"), "s": ("♠", "grey3")}
_RANKS = ("a", "j", "q", "k", *map(str, range(2, 11)))


def card(face: str) -> Text:
    """A face of any game, or a colour. Any other word is left plain."""
    if style := _STYLES.get(face.partition("-")[0]):
        return Text.assemble((f" {face} ", style))
    if face[:-1] in _RANKS and face[-1] in _SUITS:
        suit, ink = _SUITS[face[-1]]
        return Text.assemble((f" {face[:-1].upper()}{suit} ", f"{ink} on grey93"))
    return Text(face)


def cards(faces: Iterable[str]) -> Text:
    # A no-break space keeps a card's padding with it when a long hand wraps.
    shown = [card(face) for face in faces]
    for one in shown:
        one.plain = one.plain.replace(" ", "\N{NO-BREAK SPACE}")
    return Text(" ").join(shown)
