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
        return [Place(chair.name, False) for chair in match.chairs]
    ranks = match.result["ranks"]
    ranked = sorted(zip(ranks, match.chairs, strict=True), key=lambda pair: pair[0])
    return [Place(chair.name, rank == 1 and ranks.count(1) == 1) for rank, chair in ranked]
