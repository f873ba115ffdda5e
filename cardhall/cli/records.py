"""Saved matches: getting one, checking it and reading it."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall import verify as checks
from cardhall.kit.client import path
from cardhall.kit.errors import KitError
from cardhall.kit.terminal.story import narrate
from cardhall.kit.wording import names_at, outcome

from .logins import Logins
from .options import ServerOption
from .output import console, say, show_json, warn

_STDIN = Path("-")


def export(match: Annotated[str, typer.Argument(help="The match's id.")], server: ServerOption = None) -> None:
    """Print a match that is over, with its seed and its whole log, as JSON."""
    show_json(Logins(server).anyone().get(path("matches", match, "export")))


def verify(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Exports, folders of them, or - for standard input.")
    ] = None,
) -> None:
    """Check that a match was dealt from the promised seed, and that every move follows the rules."""
    if not files and sys.stdin.isatty():
        raise KitError("Name a file to check. `cardhall export MATCH > FILE` saves one.")
    found = [file for given in files or [_STDIN] for file in _exports_in(given)]
    failed = False
    for file in found:
        label = f"{file}: " if len(found) > 1 else ""
        try:
            match = _verified(file)
        except KitError as problem:
            failed = True
            warn(str(problem))
        else:
            say(f"{label}Verified: {len(match['log']):,} entries follow from the seed. {outcome(match)}.")
    if failed:
        raise typer.Exit(1)


def replay(file: Annotated[Path, typer.Argument(help="An export, or - for standard input.")]) -> None:
    """Tell a saved match move by move, with all cards shown."""
    match, screen = _verified(file), console()
    for entry in match["log"]:
        for sentence in narrate(entry, names_at(match)):
            screen.print(sentence)
    say(f"{outcome(match)}.")


def _exports_in(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if files := sorted(given.glob("*.json")):
        return files
    raise KitError(f"{given} is a folder with no .json files in it.")


def _verified(file: Path) -> dict[str, Any]:
    name = "Standard input" if file == _STDIN else file
    try:
        match = checks.read_export(sys.stdin.buffer.read() if file == _STDIN else file.read_bytes())
        checks.verify(match)
    except OSError as problem:
        raise KitError(f"{name} can't be read: {problem.strerror}.") from None
    except checks.Mismatch as problem:
        raise KitError(f"{name} does not verify. {problem}") from None
    return match
