"""Views as vectors of counts and flags. Seats are listed from the viewer's own, so one policy can play them all."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Final

from cardhall.rules import View
from cardhall.rules.flip.cards import NAMES
from cardhall.rules.uno.actions import TOWERS
from cardhall.rules.uno.flip import UnoFlip
from cardhall.rules.uno.game import Uno
from cardhall.rules.uno.power_grab import UnoPowerGrab

_PHASES: Final = ("play", "drawn", "color", "challenge", "keep")


def _tally(items: Iterable[Any], kinds: Sequence[Any]) -> list[int]:
    """How many of the items are of each kind."""
    counts = dict.fromkeys(kinds, 0)
    for item in items:
        if item is not None:
            counts[item] += 1
    return list(counts.values())


def _from_own(seat: int, seats: int) -> list[int]:
    return [(seat + step) % seats for step in range(seats)]


def _uno(game: type[Uno], seat: int, view: View) -> list[int]:
    faces, seats = sorted(game.faces), _from_own(seat, len(view["counts"]))
    return [
        *_tally(view["hand"], faces),
        *_tally([view["top"]], faces),
        *_tally([view["color"]], [color for side in game.sides for color in side.colors]),
        *_tally([view["phase"]], _PHASES),
        *(flag for role in ("current", "dealer", "exposed") for flag in _tally([view[role]], seats)),
        *(view[key][other] for key in ("counts", "scores") for other in seats),
        view["direction"] == 1,
        view["draw_count"],
        view["discard_count"],
    ]


def _uno_flip(seat: int, view: View) -> list[int]:
    faces, others = sorted(UnoFlip.faces), _from_own(seat, len(view["counts"]))[1:]
    return [
        *_uno(UnoFlip, seat, view),
        view["side"] == "dark",
        *_tally([view["draw_back"]], faces),
        *(count for other in others for count in _tally(view["backs"][other], faces)),
    ]


def _uno_power_grab(seat: int, view: View) -> list[int]:
    seats = _from_own(seat, len(view["counts"]))
    return _uno(UnoPowerGrab, seat, view) + [view["towers"][tower] == other for tower in TOWERS for other in seats]


def _flip(seat: int, view: View) -> list[int]:
    seats = _from_own(seat, 2)
    return [
        *(count for other in seats for count in _tally(view["rows"][other], NAMES)),
        *(flag for top in view["tops"] for flag in _tally([top], NAMES)),
        *view["pile_counts"],
        *(view["deck_counts"][other] for other in seats),
    ]


OBSERVERS: Final[dict[str, Callable[[int, View], list[int]]]] = {
    "uno-flip": _uno_flip,
    "uno-power-grab": _uno_power_grab,
    "flip": _flip,
}
