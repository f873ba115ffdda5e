"""Short descriptions of a match, from the side of whoever is reading."""

import re
from collections.abc import Mapping
from typing import Any

from cardhall.rules.narrator import ENDINGS

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def names_at(match: Mapping[str, Any]) -> list[str]:
    return [printable(str(seat.get("player") or "(open seat)")) for seat in match["seats"]]


def versus(match: Mapping[str, Any]) -> str:
    """Such as "uno-flip against house:eager"."""
    own = (match.get("you") or {}).get("seat")
    return f"{match['game']} against {', '.join(name for seat, name in enumerate(names_at(match)) if seat != own)}"


def outcome(match: Mapping[str, Any]) -> str:
    """Such as "ada won by forfeit (ada 120, bob 35)"."""
    result = match["result"]
    if result is None:
        return "Void"
    names = names_at(match)
    first = [name for name, rank in zip(names, result["ranks"], strict=True) if rank == 1]
    scores = ", ".join(f"{name} {score}" for name, score in zip(names, result["scores"], strict=True))
    verb = "won" if len(first) == 1 else "drew"
    return " ".join(filter(None, [" and ".join(first), verb, ENDINGS.get(result["ending"]), f"({scores})"]))


def printable(text: str) -> str:
    """Text that can't move the cursor, recolour the terminal or reverse what follows it."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def likeness(plays_like: Mapping[str, Mapping[str, Any]]) -> str:
    """Such as "It plays like house:master in uno (98% of answers alike), flip (95%)." Empty if like no one."""
    games: dict[str, list[str]] = {}
    for game, alike in plays_like.items():
        unit = "" if games else " of answers alike"
        games.setdefault(alike["bot"], []).append(f"{game} ({alike['share']:.0%}{unit})")
    bots = [f"like {'the starter' if bot == 'starter' else bot} in {', '.join(each)}" for bot, each in games.items()]
    return f"It plays {', and '.join(bots)}." if bots else ""
