"""What the editor and the list of versions show."""

from importlib.resources import files
from typing import Any

from cardhall.rules import GAMES
from cardhall.sandbox.folders import MAIN
from hosting import selectors
from hosting.services.versions import stop_hosting_confirmation
from players.models import Player

from . import forms

# A form's fields may have 256 KB in all, and a browser's encoding can make a file three times as long.
EDITABLE_BYTES = 80 * 1024


def editor(bot: Player, form: forms.Code | None = None) -> dict[str, Any]:
    """It opens the newest version's `bot.py`, rejected or not, since that is the one being worked on."""
    newest = selectors.versions_of(bot).filter(size__gt=0).order_by("-number").first()
    own = selectors.files_of(newest) if newest and newest.is_python else {}
    base = newest if own and len(own[MAIN]) <= EDITABLE_BYTES else None
    source = own[MAIN] if base else files("cardhall.bots").joinpath("starter.py").read_bytes()
    initial = {"code": source.decode("utf-8-sig", "replace"), "base": base and base.number}
    return {
        "bot": bot,
        "form": form or forms.Code(initial=initial, label_suffix=""),
        "base": base,
        "not_editable": None if base else newest,
        "other_files": len(own) - 1 if base else 0,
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
