"""Options that several commands share, and reading them."""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

import typer

from cardhall.errors import KitError
from cardhall.rules import GAMES, Game, Options, get_game

DEFAULT_GAME = "uno-flip"

GameOption = Annotated[str, typer.Option("--game", "-g", metavar="GAME", help=f"One of: {', '.join(GAMES)}.")]
GameFilter = Annotated[str | None, typer.Option("--game", "-g", metavar="GAME", help="Only this game.")]
RuleOptions = Annotated[
    list[str] | None,
    typer.Option("--option", "-o", metavar="NAME=VALUE", help="A game option, such as target_score=1. Repeatable."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
RatedOption = Annotated[bool, typer.Option("--rated", help="Count the match towards ratings.")]
LimitOption = Annotated[int, typer.Option(min=1, metavar="N", help="List at most this many.")]
MoveSecondsOption = Annotated[
    float | None,
    typer.Option(min=0.01, max=86_400, metavar="SECONDS", help="Stop a bot as hung after this long. By default 30."),
]
ClockMoveOption = Annotated[
    float | None, typer.Option("--move-seconds", metavar="SECONDS", help="The clock's allowance for each move.")
]
ClockBankOption = Annotated[
    float | None,
    typer.Option("--bank-seconds", metavar="SECONDS", help="The clock's bank, for moves that take longer."),
]
SandboxOption = Annotated[bool, typer.Option("--sandbox", help="Run Python bots as a server that hosts them would.")]
ServerOption = Annotated[
    str | None,
    typer.Option(
        envvar="CARDHALL_SERVER", metavar="URL", help="By default, where you last logged in, or else this machine."
    ),
]


class OptionGroup:
    """Options that several commands take together. They are the parameters of the subclass's `__init__`."""


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with each `OptionGroup` parameter replaced by that group's options."""
    own = dict(inspect.signature(command).parameters)
    groups = {name: each.annotation for name, each in own.items() if each.annotation in OptionGroup.__subclasses__()}

    @wraps(command)
    def flat(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{option: given.pop(option) for option in inspect.signature(group).parameters})
        command(**given)

    for name, group in groups.items():
        del own[name]
        own |= inspect.signature(group).parameters
    flat.__signature__ = inspect.Signature(list(own.values()))  # type: ignore[attr-defined]
    return flat


def game_slug(typed: str | None) -> str | None:
    return None if typed is None else get_game(typed).slug


def read_pairs(pairs: Sequence[str] | None) -> dict[str, str]:
    given = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise KitError(f"An option is NAME=VALUE, such as target_score=1, not {pair!r}.")
        given[name.strip().lower().replace("-", "_")] = value
    return given


def read_clock(move_seconds: float | None, bank_seconds: float | None) -> dict[str, float]:
    """The parts of a clock that were given."""
    given = {"move_seconds": move_seconds, "bank_seconds": bank_seconds}
    if not all(math.isfinite(seconds or 0) for seconds in given.values()):
        raise KitError("A clock's times are numbers of seconds, such as 30.")
    return {part: seconds for part, seconds in given.items() if seconds is not None}


def rated_options(game: type[Game], seats: int, pairs: Sequence[str] | None) -> Options:
    """The options of a tournament, but for those given."""
    return game.check_setup(seats, {**game.rated_options, **read_pairs(pairs)})
