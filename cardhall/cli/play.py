"""A person plays in the terminal."""

import secrets
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from cardhall.bots.runners.processes import RunSettings
from cardhall.errors import KitError
from cardhall.local.loading import load_bot
from cardhall.local.match import LocalMatch
from cardhall.local.specs import distinct_names, is_local, read_spec
from cardhall.online.client import Client, Json, take_seat
from cardhall.online.connections import LocalConnection, MatchConnection, ServerConnection
from cardhall.rules import Game, Options, get_game
from cardhall.rules.game import SEED_BYTES
from cardhall.wording import outcome, versus

from .logins import Logins
from .matches import report_ratings
from .options import RatedOption, SandboxOption, Setup
from .output import console, say

_DELAY = 0.8
# Typing a card takes longer than tapping it.
_RACE_DELAY = 4.0


def play(
    logins: Logins,
    setup: Setup,
    context: typer.Context,
    opponents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[OPPONENT]...",
            help="Bots on this machine play here. A player's name, or `open` for whoever joins, needs a server.",
            show_default="house:tactician",
        ),
    ] = None,
    join: Annotated[str | None, typer.Option(metavar="MATCH", help="Take a seat in a match, or go back to it.")] = None,
    online: Annotated[bool, typer.Option("--online", help="Play on the server, even against house bots.")] = False,
    rated: RatedOption = False,
    delay: Annotated[
        float | None, typer.Option(min=0, max=30, metavar="SECONDS", help="How long bots wait before a move.")
    ] = None,
    sandbox: SandboxOption = False,
) -> None:
    """Play in the terminal, against bots or a friend."""
    if join:
        if opponents:
            raise KitError("A match that you join has its players already. Give --join or opponents, not both.")
        client = logins.as_person()
        return _play_online(client, take_seat(client, join))

    rules, opponents = get_game(setup.game), opponents or ["house:tactician"]
    options = setup.options(len(opponents) + 1)
    delay = (_RACE_DELAY if rules.is_race(options) else _DELAY) if delay is None else delay
    # --server means playing online, but CARDHALL_SERVER alone does not.
    online = online or rated or getattr(context.get_parameter_source("server"), "name", "") == "COMMANDLINE"
    if not online and all(map(is_local, opponents)):
        return _play_here(rules, options, opponents, delay, sandbox)

    client = logins.as_person()
    terms = {"game": rules.slug, "seats": ["me", *opponents], "options": options, "rated": rated, "house_delay": delay}
    match = client.create("/matches", terms)
    if match["status"] == "waiting":
        say(f"Others take their seats with:\n\n  cardhall play --join {match['id']} --server {client.server}\n")
    return _play_online(client, match)


def _play_here(rules: type[Game], options: Options, opponents: list[str], delay: float, sandbox: bool) -> None:
    specs = [read_spec(typed) for typed in opponents]
    names = distinct_names(specs)
    match = LocalMatch("at this terminal", rules, ["Player", *names], secrets.token_bytes(SEED_BYTES), options)
    opening = match.describe(0)
    with ExitStack() as running:
        bots = [running.enter_context(closing(load_bot(spec, RunSettings(sandbox=sandbox)))) for spec in specs]
        ended = _play_at_terminal(LocalConnection(match, dict(enumerate(bots, start=1)), delay), opening)
    if ended["result"]:
        say(f"{outcome(ended)}.")


def _play_online(client: Client, match: Json) -> None:
    ended = _play_at_terminal(ServerConnection(client, match["id"], retry=True), match)
    if ended["status"] in ("finished", "void"):
        say(f"{outcome(ended)}.")
        report_ratings(client, ended)
    else:
        say(f"The match goes on. To go back to it: cardhall play --join {match['id']}")
        say(f"To give it up: cardhall resign {match['id']}")


def _play_at_terminal(connection: MatchConnection, match: Json) -> Json:
    """Returns the match as it was when the person left."""
    # Its prompt library takes longer to import than most other commands take to run.
    from cardhall.terminal.session import TerminalSession

    say(f"Playing {versus(match)}. Type `help` if you need it.")
    session = TerminalSession(connection, match, console())
    session.play()
    return session.match
