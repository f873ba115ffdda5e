"""What the site, and the sentences that the API sends, call each seat."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Q


def short_name(player: str) -> str:
    """A guest's name is random, and too long for a name plate."""
    return re.sub(r"^guest-([0-9a-f]{4})[0-9a-f]{6}$", r"Guest \1", player)


def seat_names(seats: Iterable[Mapping[str, Any]]) -> list[str]:
    """`seats` are those of a match's JSON. Seats that share a name are numbered, and so is one that is named "You"."""
    seats = list(seats)
    versions = versions_to_name([(seat["player"], seat.get("version")) for seat in seats])
    names = [(seat["display_name"] or _name(seat["player"])) + tail for seat, tail in zip(seats, versions, strict=True)]
    return [
        f"{name} {names[: place + 1].count(name)}" if names.count(name) > 1 or name.lower() == "you" else name
        for place, name in enumerate(names)
    ]


def versions_to_name(seats: Sequence[tuple[str | None, str | None]]) -> list[str]:
    """From each seat's player and version, what follows its name: the version, if that bot plays another of its own."""
    return [
        f" {version}" if version and any(name == player and other != version for name, other in seats) else ""
        for player, version in seats
    ]


def shown_as(typed: str) -> Q:
    """A filter for the players whose seats may be called this."""
    name = " ".join(typed.split())
    found = Q()
    for each in {name, re.sub(r" \d\d?$", "", name)}:
        found |= Q(display_name__iexact=each) | Q(handle=f"house:{each.lower()}")
        if guest := re.fullmatch("guest ?([0-9a-f]{4})", each.lower()):
            found |= Q(is_guest=True, guest_of=None, handle__startswith=f"guest-{guest[1]}")
    return found


def _name(player: str | None) -> str:
    if player is None:
        return "Open seat"
    return player.removeprefix("house:").capitalize() if player.startswith("house:") else short_name(player)
