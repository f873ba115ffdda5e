"""Options that several commands share, and reading them."""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, wraps
from typing import Annotated, Any

import typer

from cardhall.errors import KitError
from cardhall.rules import GAMES, Options, get_game

DEFAULT_GAME = "uno-flip"


def game_slug(typed: str | None) -> str | None:
    return None if typed is None else get_game(typed).slug


def optional(*names: str, **settings: Any) -> Any:
    """An option that is None unless it is given."""
    return typer.Option(None, *names, show_default=False, **settings)


_game_option = partial(typer.Option, "--game", "-g", metavar="GAME", callback=game_slug)

GameOption = Annotated[str, _game_option(help=f"One of: {', '.join(GAMES)}.")]
GameFilter = Annotated[str | None, _game_option(help="Only this game.")]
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
SandboxOption = Annotated[bool, typer.Option("--sandbox", help="Run Python bots as a server that hosts them would.")]


class OptionGroup:
    """Options that several commands take together. They are the parameters of the subclass's `__init__`."""


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it, with each `OptionGroup` parameter replaced by that group's options."""
    own = dict(inspect.signature(command).parameters)
    classes = {name: each.annotation for name, each in own.items() if isinstance(each.annotation, type)}
    groups = {name: group for name, group in classes.items() if issubclass(group, OptionGroup)}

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


def read_pairs(pairs: Sequence[str] | None) -> dict[str, str]:
    given = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise KitError(f"An option is NAME=VALUE, such as target_score=1, not {pair!r}.")
        given[name.strip().lower().replace("-", "_")] = value
    return given


@dataclass
class Setup(OptionGroup):
    game: GameOption = DEFAULT_GAME
    option: RuleOptions = None

    def options(self, seats: int) -> Options:
        """The options of a tournament, but for those given."""
        rules = get_game(self.game)
        return rules.check_setup(seats, {**rules.rated_options, **read_pairs(self.option)})


@dataclass
class Clock(OptionGroup):
    move_seconds: float | None = optional(metavar="SECONDS", help="The clock's allowance for each move.")
    bank_seconds: float | None = optional(metavar="SECONDS", help="The clock's bank, for moves that take longer.")

    def given_times(self) -> dict[str, float]:
        times = {"move_seconds": self.move_seconds, "bank_seconds": self.bank_seconds}
        if not all(math.isfinite(seconds or 0) for seconds in times.values()):
            raise KitError("A clock's times are numbers of seconds, such as 30.")
        return {part: seconds for part, seconds in times.items() if seconds is not None}
