from typing import NamedTuple

from django import template

from cardhall.rules import get_game
from games.models import Match

register = template.Library()


class Place(NamedTuple):
    name: str | None
    won: bool


@register.filter
def game_title(slug: str) -> str:
    return get_game(slug).title


@register.filter
def lineup(match: Match) -> list[Place]:
    """Who played: in seat order, or once there is a result, best first."""
    if not match.result:
        return [Place(seat_state.name, False) for seat_state in match.seat_states]
    ranks = match.result["ranks"]
    ranked = sorted(zip(ranks, match.seat_states, strict=True), key=lambda pair: pair[0])
    return [Place(seat_state.name, rank == 1 and ranks.count(1) == 1) for rank, seat_state in ranked]
