"""The frozen code of a hosted-only tournament, as one zip for its organiser."""

import tempfile
import zipfile
from collections.abc import Iterator
from typing import IO

from common.errors import Conflict, Forbidden
from common.spreadsheet import as_csv, as_text
from hosting.models import Version
from hosting.selectors import files_of
from players.models import Player

from .models import Tournament
from .selectors import access, lists
from .services import freezing


def build(caller: Player, tournament: Tournament) -> IO[bytes]:
    """A temporary file, with a folder OWNER/BOT for each entrant and a list of them in entrants.csv."""
    _check(caller, tournament)
    listed: list[list[object]] = [["owner", "player", "version", "uploaded_at", "sha256", "withdrawn", "folder"]]
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for owner, name, version, withdrawn in _handed_in(tournament):
            files = files_of(version)
            folder = f"{owner}/{name}" if files else ""
            for path, content in files.items():
                archive.writestr(f"{folder}/{path}", content)
            uploaded_at = version.created_at.isoformat(timespec="seconds")
            names = map(as_text, (owner, name, version.name))
            listed.append([*names, uploaded_at, version.sha256, withdrawn, as_text(folder)])
        archive.writestr("entrants.csv", as_csv(listed))
    file.seek(0)
    return file


def _handed_in(tournament: Tournament) -> Iterator[tuple[str, str, Version, bool]]:
    """The owner, the entrant, its version, and whether it has withdrawn."""
    kept = {each.version.bot_id: each for each in tournament.kept_code.select_related("version__bot").order_by("id")}
    for entry in lists.entries(tournament, with_records=False):
        if entry.hosted_version:
            known = kept.pop(entry.player_id, None)
            owner = known.owner_name if known else str(entry.player.owner)
            yield owner, entry.name, entry.hosted_version, entry.withdrawn
    for each in kept.values():
        yield each.owner_name, each.version.bot.name, each.version, True


def _check(caller: Player, tournament: Tournament) -> None:
    """Entrants agreed to show their code to the organisers, and so not to staff."""
    if not access.organises(caller, tournament):
        raise Forbidden("Only the tournament's organisers may download its code.")
    if not tournament.hosted_only:
        raise Conflict("Code can be downloaded only from a hosted-only tournament, whose entrants are told so.")
    if not tournament.frozen:
        raise Conflict("The code is not frozen yet. Download it after the deadline or the start.")
    if tournament.open and freezing.awaited_checks(tournament):
        raise Conflict("An upload from just before the deadline is still being checked. Try again in a minute.")
