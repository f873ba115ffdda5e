"""What the site, and the sentences that the API sends, call each seat."""

import re
from collections.abc import Iterable, Mapping
from typing import Any


def short_name(player: str) -> str:
    """A guest's name is random, and too long for a name plate."""
    return re.sub(r"^guest-([0-9a-f]{4})[0-9a-f]{6}$", r"Guest \1", player)


def seat_names(seats: Iterable[Mapping[str, Any]]) -> list[str]:
    """`seats` are those of a match's JSON. Seats that share a name are numbered, and so is one that is named "You"."""
    names = [seat["display_name"] or _name(seat["player"]) for seat in seats]
    return [
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 or name.lower() == "you" else name
        for place, name in enumerate(names)
    ]


def _name(player: str | None) -> str:
    if player is None:
        return "Open seat"
    return player.removeprefix("house:").capitalize() if player.startswith("house:") else short_name(player)
