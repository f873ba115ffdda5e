"""Downloading matches that are over."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from cardhall.errors import KitError
from cardhall.online.client import Client, Json, path

from .bots import bot_name
from .logins import Logins
from .options import GameFilter
from .output import say, show_json, with_progress


def export(
    logins: Logins,
    matches: Annotated[list[str] | None, typer.Argument(metavar="[MATCH]...", help="Ids, or pages' addresses.")] = None,
    folder: Annotated[
        Path | None, typer.Option("--save", metavar="FOLDER", help="Save each match here, as ID.json.")
    ] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player's matches.")] = None,
    game: GameFilter = None,
    tournament: Annotated[str | None, typer.Option(metavar="ID", help="Only this tournament's.")] = None,
    rated: Annotated[bool, typer.Option("--rated", help="Only rated ones.")] = False,
    lost: Annotated[bool, typer.Option("--lost", help="Only those that --player did not come first in.")] = False,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the newest N.")] = None,
) -> None:
    """Print a match that is over as JSON, with its seed and whole log, or save many matches to a folder."""
    ids = list(dict.fromkeys(map(_id_in, matches or ())))
    if ids and (player or game or tournament or rated or lost or limit):
        raise KitError("Give matches or filters, not both.")
    if lost and not player:
        raise KitError("--lost needs --player.")
    if folder is None and len(ids) != 1:
        raise KitError("Name one match to print, or give --save FOLDER to save many.")
    client = logins.whoever()
    if folder is None:
        return show_json(_with_notes(client, client.get(path("matches", ids[0], "export"))))

    client.get("/games")  # a wrong address fails here; from now on, a server that is away or busy is waited for
    folder.mkdir(parents=True, exist_ok=True)
    if not ids:
        player, tournament = player and bot_name(player), tournament and _id_in(tournament)
        listed = client.pages(
            "/matches", retry=True, status="finished", player=player, game=game, tournament=tournament, limit=200
        )
        loser = str(client.get("/me")["name"] if player == "me" else player).lower() if lost else None
        ids = [match["id"] for match in itertools.islice(_filtered(listed, rated, loser), limit)]
    return _save(client, ids, folder)


def _id_in(typed: str) -> str:
    found = re.search(r"/(?:matches|tournaments)/([^/?#]+)", typed)
    return found[1] if found else typed.strip()


def _filtered(matches: Iterator[Json], rated: bool, loser: str | None) -> Iterator[Json]:
    for match in matches:
        seats = zip(match["seats"], match["result"]["ranks"], strict=True)
        has_lost = any(str(seat["player"]).lower() == loser and rank > 1 for seat, rank in seats)
        if (match["rated"] or not rated) and (has_lost or loser is None):
            yield match


def _save(client: Client, ids: list[str], folder: Path) -> None:
    """A match that is in the folder already is skipped, so an interrupted export goes on where it stopped."""
    if odd := [one for one in ids if not re.fullmatch(r"[\w-]+", one, re.ASCII)]:
        raise KitError(f"{odd[0]!r} is not a match's id.")
    missing = [one for one in ids if not (folder / f"{one}.json").exists()]
    for one in with_progress(missing, "Saving"):
        match = _with_notes(client, client.get(path("matches", one, "export"), retry=True))
        draft = folder / f"{one}.part"
        draft.write_text(json.dumps(match) + "\n")
        draft.replace(folder / f"{one}.json")
    skipped = f" {len(ids) - len(missing):,} were there already." if len(missing) < len(ids) else ""
    say(f"Saved {len(missing):,} {'match' if len(missing) == 1 else 'matches'} in {folder}.{skipped}")


def _with_notes(client: Client, match: Json) -> Json:
    """Add the notes of the key's own bots."""
    if client.key and (notes := list(client.pages(path("matches", match["id"], "notes"), retry=True))):
        return match | {"notes": notes}
    return match
