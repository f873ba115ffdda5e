import os
from dataclasses import replace
from typing import Any

from django import template

from cardhall.rules import GAMES
from cardhall.rules.folders import all_folders
from cardhall.rules.narrator import ENDINGS
from games.models import Match, SeatState
from games.seat_names import short_name, versions_to_name

register = template.Library()

_NAMES_SHOWN = 3


@register.filter
def game_title(slug: str) -> str:
    """A stored match may be of a game that is no longer installed."""
    return GAMES[slug].title if slug in GAMES else slug


@register.filter
def seat_name(seat: SeatState) -> str:
    return seat.display_name or short_name(seat.name or "")


@register.inclusion_tag("games/lineup.html")
def lineup(match: Match) -> dict[str, Any]:
    """The winner comes first. People come next, then bots, so that a crowded line leaves out the house."""
    ranks = match.result["ranks"] if match.result else [1] * len(match.seat_states)

    def order(seat: int) -> tuple[object, ...]:
        state = match.seat_states[seat]
        kind = (state.name is None, state.driver == "house", state.driver != "person")
        return ranks[seat] > 1, *kind, ranks[seat]

    tails = versions_to_name([(state.name, state.version) for state in match.seat_states])
    named = [
        replace(state, display_name=seat_name(state) + tail)
        for state, tail in zip(match.seat_states, tails, strict=True)
    ]
    first, *rest = (named[seat] for seat in sorted(range(len(ranks)), key=order))
    winners = ranks.count(1)
    verb = "vs" if not match.result else "beat" if winners == 1 else "drew with"
    rivals = rest[: winners - 1] if verb == "drew with" else rest
    # One house bot may hold many seats, and is named once.
    distinct = list({state.name: state for state in rivals}.values())
    others = ([state for state in distinct if state.name != first.name] or distinct)[: _NAMES_SHOWN - 1]
    return {"first": first, "verb": verb, "others": others, "more": len(rest) - len(others), "seats": len(ranks)}


@register.filter
def ending(match: Match) -> str:
    """Empty for a match that was played out."""
    return ENDINGS.get(match.result["ending"], "") if match.result else ""


@register.simple_tag
def card_files(name: str) -> list[str]:
    """The static path of each installed game's file of this name."""
    folders = all_folders("static").items()
    return [f"games/{package}/{name}" for package, folder in folders if os.path.exists(os.path.join(folder, name))]
