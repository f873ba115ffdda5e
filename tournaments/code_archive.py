"""The frozen code of a hosted-only tournament, as one zip for its organiser."""

import tempfile
import zipfile
from typing import IO

from common.errors import Conflict, Forbidden
from common.spreadsheet import as_text
from hosting.selectors import files_of
from players.models import Player

from . import selectors
from .models import Tournament
from .services import freezing
from .spreadsheet import as_csv


def build(caller: Player, tournament: Tournament) -> IO[bytes]:
    """A temporary file, with a folder OWNER/BOT for each entrant and a list of them in entrants.csv."""
    _check(caller, tournament)
    listed: list[list[object]] = [["owner", "player", "version", "uploaded_at", "sha256", "withdrawn", "folder"]]
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for entry in selectors.entries(tournament, with_records=False):
            if (version := entry.hosted_version) is None:
                continue
            owner, files = str(entry.player.owner), files_of(version)
            folder = f"{owner}/{entry.name}" if files else ""  # a deleted account's code is gone
            for path, content in files.items():
                archive.writestr(f"{folder}/{path}", content)
            uploaded_at = version.created_at.isoformat(timespec="seconds")
            names = map(as_text, (owner, entry.name, entry.version))
            listed.append([*names, uploaded_at, version.sha256, str(entry.withdrawn).lower(), as_text(folder)])
        archive.writestr("entrants.csv", as_csv(listed))
    file.seek(0)
    return file


def _check(caller: Player, tournament: Tournament) -> None:
    """Entrants agreed to show their code to the organiser, and so not to staff."""
    if caller.pk != tournament.creator_id:
        raise Forbidden("Only the tournament's organiser may download its code.")
    if not tournament.hosted_only:
        raise Conflict("Code can be downloaded only from a hosted-only tournament, whose entrants are told so.")
    if not tournament.frozen:
        raise Conflict("The code is not frozen yet. Download it after the deadline or the start.")
    if tournament.open and freezing.awaits_checks(tournament):
        raise Conflict("An upload from just before the deadline is still being checked. Try again in a minute.")
