"""Reading a move as a person types it: its number, the action, or as much of it as tells it from the rest."""

from collections.abc import Mapping
from typing import Any

from cardhall.errors import KitError
from cardhall.rules import get_game

HELP = (
    "Type a move's number, or enough of it: `red 5`, `wild blue`, `7h` for 7♥, `d` for draw.\n"
    "Add `uno` to a play that leaves you one card, and type `catch` when someone else forgets to.\n"
    "`resign` gives up, and `quit` leaves the table."
)
_CALLS = ("catch", "uno")
_VERBS = ("", "play ", "color ", "keep ")


def numbered(match: Mapping[str, Any]) -> list[str]:
    """The moves that get a number. One that can appear or vanish during typing gets none: it would shift the rest."""
    if get_game(match["game"]).is_race(match["options"]):
        return []
    return [action for action in match["you"]["legal"] if action not in _CALLS]


def read_move(typed: str, match: Mapping[str, Any]) -> str:
    legal: list[str] = match["you"]["legal"]
    if not legal:
        raise KitError("It isn't your turn.")
    by_number = {str(number): action for number, action in enumerate(numbered(match), 1)}
    number, _, rest = typed.partition(" ")
    if number in by_number:
        typed = f"{by_number[number]} {rest}"

    spellings = [get_game(match["game"]).canonical(verb + typed) for verb in _VERBS]
    if exact := next((spelling for spelling in spellings if spelling in legal), None):
        return exact
    # A mistyped number must not match the start of a card's name.
    starts = tuple(spellings) if typed.strip() and not (by_number and number.isdigit()) else ()
    fitting = [action for action in legal if action.startswith(starts) and not action.endswith(" uno")]
    # In Flip, a card that goes on either pile is played fastest without saying which.
    if len(fitting) == 1 or (fitting and {action.rstrip("01 ") for action in fitting} <= set(spellings)):
        return fitting[0]
    if fitting:
        raise KitError(f"Which one? {', '.join(fitting)}")
    raise KitError(f"You can't play `{typed.strip()}` now. Choose from the list, or type `help`.")
