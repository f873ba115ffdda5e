"""Commands for language-model agents."""

from importlib.util import find_spec
from typing import Annotated

import typer

from cardhall.errors import KitError
from cardhall.rules import GAMES, get_game, rules_text

from .logins import Logins
from .options import RuleOptions, read_pairs
from .output import say


def rules(
    game: Annotated[str, typer.Argument(help=f"One of: {', '.join(GAMES)}.")], option: RuleOptions = None
) -> None:
    """Print a game's rules, as it is played with these options."""
    say(rules_text(game, {**get_game(game).rated_options, **read_pairs(option)}))


def mcp(
    logins: Logins,
    local: Annotated[bool, typer.Option("--local", help="Play on this machine, even if you are logged in.")] = False,
) -> None:
    """Let an agent play, through the Model Context Protocol on standard input and output."""
    if find_spec("mcp") is None:
        raise KitError("This command needs the kit's `mcp` extra. Add it with: pip install mcp")
    from cardhall.agents.server import build_server

    online = not local and (logins.given_server or logins.given_key or logins.person)
    build_server(logins.as_person() if online else None).run()
