"""Checking and reading a saved match."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall import verify as checks
from cardhall.errors import KitError
from cardhall.exports import load_export
from cardhall.terminal.replay import ReplayText
from cardhall.wording import names_at, outcome

from .output import say, show_lines, warn

_STDIN = Path("-")

ExportFile = Annotated[Path, typer.Argument(metavar="FILE", help="An export, or - for standard input.")]


def verify(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Exports, folders of them, or - for standard input.")
    ] = None,
) -> None:
    """Check that a match was dealt from the promised seed, and that every move follows the rules."""
    if not files and sys.stdin.isatty():
        raise KitError("Name a file to check. `cardhall export MATCH > FILE` saves one.")
    found = [file for given in files or [_STDIN] for file in exports_in(given)]

    def tell(file: Path, match: dict[str, Any]) -> None:
        label = f"{file}: " if len(found) > 1 else ""
        say(f"{label}Verified: {len(match['log']):,} entries follow from the seed. {outcome(match)}.")

    if not use_each(found, tell):
        raise typer.Exit(1)


def use_each(files: Iterable[Path], use: Callable[[Path, dict[str, Any]], None]) -> bool:
    """Verify and use each export. One that fails is reported, and the rest go on. Says whether all went well."""
    all_well = True
    for file in files:
        label = ""  # `verified` names the file in its own errors
        try:
            with verified(file) as match:
                label = f"{file}: "
                use(file, match)
        except KitError as problem:
            all_well = False
            warn(f"{label}{problem}")
    return all_well


def replay(
    file: ExportFile,
    move: Annotated[
        int | None,
        typer.Option("--move", "-m", metavar="N", help="The table before and after this move. 0 is the deal."),
    ] = None,
    seat: Annotated[
        str | None, typer.Option("--seat", "-s", metavar="SEAT", help="Only what this seat saw: its number or player.")
    ] = None,
    tables: Annotated[bool, typer.Option("--tables", help="Show the table after every move.")] = False,
) -> None:
    """Tell a saved match move by move, with all cards and the bots' notes."""
    with verified(file) as match:
        if not was_dealt(match):
            return say("The match is void, and was never dealt.")
        text = ReplayText(match, None if seat is None else read_seat(match, seat))
        if move is not None:
            check_move(match, move, least=0)
            return show_lines(text.one_move(move))
        say(", ".join(f"Seat {number}: {name}" for number, name in enumerate(names_at(match))))
        show_lines(text.all_moves(tables))
        return say(f"{outcome(match)}.")


def was_dealt(match: dict[str, Any]) -> bool:
    return bool(match["log"][0]["kind"] == "start")


def read_seat(match: dict[str, Any], typed: str) -> int:
    names, wanted = names_at(match), typed.strip().lower()
    for labels in (map(str, range(len(names))), map(str.lower, names)):
        if len(found := [seat for seat, label in enumerate(labels) if label == wanted]) == 1:
            return found[0]
    raise KitError(f"{typed!r} doesn't name one seat of this match. {list_seats(match)}")


def is_named(player: str, typed: str) -> bool:
    """The arena adds a bot's parameters to its name."""
    return f"{player}:".lower().startswith(f"{typed.strip().lower()}:")


def list_seats(match: dict[str, Any]) -> str:
    return f"Its seats are {', '.join(f'{seat} ({name})' for seat, name in enumerate(names_at(match)))}."


def check_move(match: dict[str, Any], move: int, least: int) -> None:
    if not least <= move < len(match["log"]):
        raise KitError(f"There is no move {move}. Give one from {least} to {len(match['log']) - 1}.")


def exports_in(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given]
    if files := sorted(given.glob("*.[jJ][sS][oO][nN]")):
        return files
    raise KitError(f"{given} is a folder with no .json files in it.")


@contextmanager
def verified(file: Path) -> Iterator[dict[str, Any]]:
    """Read and verify an export. A fault that the block finds in its other fields is reported in the same way."""
    name = "Standard input" if file == _STDIN else file
    try:
        try:
            if file == _STDIN:
                match = checks.read_export(sys.stdin.buffer.read(checks.MAX_EXPORT_BYTES + 1))
            else:
                match = load_export(file)
        except OSError as problem:
            raise KitError(f"{name} can't be read: {problem.strerror}.") from None
        checks.verify(match)
        yield match
    except checks.Mismatch as problem:
        raise KitError(f"{name} does not verify. {problem}") from None
