"""What the editor and the list of versions show."""

from importlib.resources import files
from typing import Any

from cardhall.rules import GAMES
from cardhall.sandbox.folders import MAIN
from hosting import selectors
from hosting.services.versions import stop_hosting_confirmation
from players.models import Player

from . import forms, source


def editor(bot: Player, form: forms.Code | None = None) -> dict[str, Any]:
    """It opens the newest version's `bot.py`, rejected or not, since that is the one being worked on."""
    newest = selectors.newest_with_code(bot)
    own = selectors.files_of(newest) if newest and newest.is_python else {}
    code = source.to_text(own[MAIN]) if MAIN in own else None
    starter = files("cardhall.bots").joinpath("starter.py").read_text("utf-8")
    initial = {"code": starter if code is None else code, "base": newest and newest.number}
    return {
        "bot": bot,
        "form": form or forms.Code(initial=initial, label_suffix=""),
        "newest": newest,
        "editable": code is not None,
        "other_files": max(0, len(own) - 1),
        "most_bytes": source.EDITABLE_BYTES,
        "too_long": source.TOO_LONG,
    }


def versions(bot: Player, most: int | None = None, form: forms.File | None = None) -> dict[str, Any]:
    newest_first = selectors.versions_of(bot).order_by("-number")
    listed = list(newest_first if most is None else newest_first[: most + 1])
    hosted = any(version.bot.hosted for version in listed)
    history = selectors.history(bot) if hosted else []
    playing = {game: selectors.last_to_pass(game, history) for game in GAMES if history}
    return {
        "bot": bot,
        "stop_hosting": stop_hosting_confirmation(bot) if hosted else None,
        "fallbacks": [(game, version) for game, version in playing.items() if version != history[0]],
        "versions": listed[:most],
        "more": most is not None and len(listed) > most,
        "checking": any(version.status == version.Status.CHECKING for version in listed),
        "file_form": form or forms.File(label_suffix=""),
    }
