"""Every command, in the order that `--help` lists them."""

from collections.abc import Callable

import typer

from cardhall.bots.runners import LoadError
from cardhall.errors import KitError
from cardhall.rules import BadSetup

from . import (
    account,
    agents,
    arena,
    bots,
    duel,
    export,
    gauntlet,
    matches,
    organising,
    play,
    records,
    reproduce,
    rerun,
    review,
    server,
    tournaments,
    versions,
)
from .options import with_groups
from .output import show_kit_log, warn

_PANELS: dict[str, list[Callable[..., None]]] = {
    "With no server": [bots.new, arena.arena, duel.duel, gauntlet.gauntlet, play.play],
    "Looking into a match": [records.replay, review.review, rerun.rerun, records.verify, reproduce.reproduce],
    "For language models": [agents.rules, agents.mcp],
    "Your account": [account.signup, account.login, account.logout, account.whoami],
    "Your bots": [
        versions.upload,
        versions.versions,
        versions.activate,
        bots.register,
        bots.run,
        bots.bots,
        bots.incidents,
    ],
    "Matches": [matches.challenge, matches.queue, matches.resign, matches.matches, export.export, matches.ratings],
    "Tournaments": [
        tournaments.tournaments,
        tournaments.schedules,
        tournaments.enter,
        tournaments.withdraw,
        tournaments.entrants,
        tournaments.standings,
    ],
    "Organising": [
        organising.host,
        organising.edit,
        organising.start,
        organising.cancel,
        organising.pause,
        organising.resume,
        organising.collect,
    ],
    "Running a server": [server.serve, server.manage],
}

app = typer.Typer(
    help="Card games for people and bots. To write a bot, start with `cardhall new NAME`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(with_groups(command))


def run(arguments: list[str]) -> None:
    """What the user can put right gets a message and status 1, with no traceback."""
    show_kit_log()
    try:
        app(arguments, prog_name="cardhall")
    except (KitError, LoadError, BadSetup) as problem:
        warn(str(problem))
        raise SystemExit(1) from None
    except OSError as problem:
        warn(f"{problem.filename}: {problem.strerror}." if problem.filename else str(problem))
        raise SystemExit(1) from None
