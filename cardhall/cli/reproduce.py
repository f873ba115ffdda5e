"""Playing a hosted match again on this machine."""

import hashlib
from functools import partial
from typing import Annotated

import typer

from cardhall.errors import KitError
from cardhall.online.client import Refused, path
from cardhall.wording import names_at

from .logins import Logins
from .output import say, slow_sandbox_notice
from .records import ExportFile, verified, was_dealt


def reproduce(
    logins: Logins,
    file: ExportFile,
    bots: Annotated[
        list[str], typer.Argument(metavar="CODE...", help="The files or folders that played, in any order.")
    ],
) -> None:
    """Play a hosted match again in the sandbox, and check that the bots make the same moves with the same fuel."""
    # Imported late: wasmtime takes longer to load than most commands take to run.
    from cardhall.local import reproducing
    from cardhall.local.sandboxed import as_load_error, read_code
    from cardhall.sandbox import PythonRunner

    with verified(file) as match:
        if not (was_dealt(match) and (seats := reproducing.hosted_seats(match))):
            raise KitError("No bot of this match played in the sandbox. `cardhall rerun` asks any bot again.")
        names, paths = names_at(match), {read_code(typed).code_hash: typed for typed in bots}
        for code_hash, typed in paths.items():
            if code_hash not in (seat.code_hash for seat in seats):
                played = ", ".join(f"{names[seat.seat]}'s starts {seat.code_hash[:12]}" for seat in seats)
                raise KitError(
                    f"{typed} is not code that played this match. Its hash starts {code_hash[:12]}; {played}."
                )
        same = True
        for seat in seats:
            label = f"Seat {seat.seat} ({names[seat.seat]})"
            if seat.code_hash not in paths:
                say(f"{label}: its code was not given, so its moves are taken from the record.")
                continue
            with slow_sandbox_notice(), as_load_error(f"The runner {seat.runner}"):
                download = partial(_download_runner, logins, seat.runner)
                python = PythonRunner.from_hash(seat.runner, download) if seat.runner else None
            moves, fuel, difference = reproducing.reproduce(match, seat, paths[seat.code_hash], python)
            say(f"{label}: {difference or f'the same {moves:,} moves, and the same {fuel:,} fuel'}.")
            same = same and not difference
    if not same:
        raise typer.Exit(1)


def _download_runner(logins: Logins, sha256: str | None) -> bytes:
    client = logins.whoever()
    try:
        wasm = client.download(path("runners", sha256))
    except Refused as problem:
        raise KitError(f"{client.server} gave no runner {sha256}: {problem} Is --server the match's own?") from None
    if hashlib.sha256(wasm).hexdigest() != sha256:
        raise KitError(f"What the server sent is not the runner {sha256}: its SHA-256 differs.")
    return wasm
