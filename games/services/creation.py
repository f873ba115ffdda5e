"""A match that a player asks for: checking its terms and its seats."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from cardhall.bots import house_bots
from cardhall.rules import Game, get_game
from common import limits, rates, uptime
from common.errors import ApiOrPageText, Conflict, Invalid
from games.models import Clock, Match
from games.models.clock import DEFAULT_CLOCK
from players import names
from players import selectors as players
from players.models import Player
from players.services import house

from . import capacity, rating_rules
from .opening import Plan, lock_with_owners, open_matches


def create(
    caller: Player,
    game: str,
    seats: Sequence[str],
    *,
    options: Mapping[str, object] | None = None,
    clock: Clock | None = DEFAULT_CLOCK,
    rated: bool = False,
    invite_only: bool = False,
    **terms: Any,
) -> Match:
    """`terms` are any others that a `Plan` takes."""
    rules = get_game(game)
    chosen = rules.check_setup(len(seats), {**(rules.rated_options if rated else {}), **(options or {})})
    lineup = _read_seats(caller, rules, seats)
    named = [player for player in lineup if player]
    if rated:
        reasons = rating_rules.unrated_reasons_in_terms(rules, chosen, clock)
        if terms.get("private"):
            reasons["private"] = "A private match is never rated."
        if terms.get("seed"):
            reasons["seed"] = "A rated match gets its seed from the server."
        if reason := rating_rules.unrated_reason_in_seats(named):
            reasons["seats"] = reason
        if reasons:
            raise Invalid(reasons)
        secrets.SystemRandom().shuffle(lineup)
    own_guests = [player for player in named if player.guest_of_id == caller.pk]
    if own_guests or caller.guest_of_id:
        rates.spend(limits.NEW_GUEST_MATCHES, caller.guest_of_id or caller.pk)
    else:
        rates.spend(limits.NEW_MATCHES, caller.pk)
    invited = [player for player in named if player.kind == Player.Kind.PERSON and player not in (caller, *own_guests)]
    token = secrets.token_hex(12) if invite_only or terms.get("private") else ""
    plan = Plan(rules, lineup, chosen, clock, rated=rated, creator=caller, invited=invited, invite_token=token, **terms)
    now = uptime.in_request()
    with transaction.atomic():
        lock_with_owners([caller, *named])
        capacity.check_open_matches(caller, for_guests=bool(own_guests))
        for player in named:
            capacity.check_plays(player, rules)
            if capacity.is_challenge(caller, player):
                capacity.check_challenge(caller, player)
        if rated:
            rating_rules.check_quota(named)
        return open_matches([plan], now)[0]


def _read_seats(caller: Player, game: type[Game], seats: Sequence[str]) -> list[Player | None]:
    lineup: list[Player | None] = []
    errors = {}
    for seat, typed in enumerate(seats):
        name = names.handle(typed)
        house.add_if_missing(name)
        player = None if name == "open" else players.find(name, caller)
        if name.startswith(names.HOUSE_PREFIX) and name not in house_bots(game.slug):
            errors[f"seats.{seat}"] = f"No such house bot. This game has: {', '.join(house_bots(game.slug))}."
        elif player is None and name != "open":
            errors[f"seats.{seat}"] = ApiOrPageText(
                f'No player is named {typed!r}. A seat is "me", "open", or a name.',
                page=f"No player is named {typed!r}. Check the spelling.",
            )
        elif player and not player.is_house and player in lineup:
            errors[f"seats.{seat}"] = f"{player.name} has a seat already. Only a house bot may hold several."
        elif player and not player.is_active:
            raise Conflict(f"{player.name} is retired or suspended, and can't play.")
        lineup.append(player)
    if errors:
        raise Invalid(errors)
    return lineup
