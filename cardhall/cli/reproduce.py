"""Playing a hosted match again on this machine."""

import hashlib
from functools import partial
from typing import Annotated

import typer

from cardhall.errors import KitError
from cardhall.online.client import Refused, path
from cardhall.wording import names_at

from .logins import Logins
from .output import say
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
    from cardhall.local.sandboxed import read_code

    with verified(file) as match:
        if not (was_dealt(match) and (hashes := reproducing.code_hashes(match))):
            raise KitError("No bot of this match played in the sandbox. `cardhall rerun` asks any bot again.")
        names, paths = names_at(match), {read_code(typed).code_hash: typed for typed in bots}
        for code_hash, typed in paths.items():
            if code_hash not in hashes.values():
                played = ", ".join(f"{names[seat]}'s starts {hashes[seat][:12]}" for seat in hashes)
                raise KitError(
                    f"{typed} is not code that played this match. Its hash starts {code_hash[:12]}; {played}."
                )
        all_same = True
        for seat, code_hash in hashes.items():
            same, words = True, "its code was not given, so its moves are taken from the record"
            if code_hash in paths:
                same, words = reproducing.reproduce(match, seat, paths[code_hash], partial(_download_runner, logins))
            say(f"Seat {seat} ({names[seat]}): {words}.")
            all_same &= same
    if not all_same:
        raise typer.Exit(1)


def _download_runner(logins: Logins, sha256: str) -> bytes:
    client = logins.whoever()
    try:
        wasm = client.download(path("runners", sha256))
    except Refused as problem:
        raise KitError(f"{client.server} gave no runner {sha256}: {problem} Is --server the match's own?") from None
    if hashlib.sha256(wasm).hexdigest() != sha256:
        raise KitError(f"What the server sent is not the runner {sha256}: its SHA-256 differs.")
    return wasm
