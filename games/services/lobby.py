"""A player's own matches: creating one, and joining or declining one that waits."""

import secrets
from collections.abc import Mapping, Sequence

from django.db import transaction

from cardhall.bots import house_bots
from cardhall.rules import Game, get_game
from common import limits, rates, uptime
from common.errors import Conflict, Forbidden, Invalid, NotActive, RateLimited
from games.models import Clock, Match
from games.models.clock import DEFAULT_CLOCK
from games.play.session import MatchSession
from players import names
from players import selectors as players
from players.models import Player

from . import capacity, sessions
from . import rating_rules as rating_rules
from .opening import Plan, lock_players, open_matches


def create(
    caller: Player,
    game: str,
    seats: Sequence[str],
    *,
    options: Mapping[str, object] | None = None,
    clock: Clock | None = DEFAULT_CLOCK,
    rated: bool = False,
    seed: str | None = None,
    house_delay: float | None = None,
    invite_only: bool = False,
    queued: bool = False,
) -> Match:
    rules = get_game(game)
    settled = rules.check_setup(len(seats), {**(rules.rated_options if rated else {}), **(options or {})})
    lineup = _read_seats(caller, rules, seats)
    named = [player for player in lineup if player]
    if rated:
        reasons = rating_rules.unrated_reasons_in_terms(rules, settled, clock)
        if seed:
            reasons["seed"] = "A rated match gets its seed from the server."
        if reason := rating_rules.unrated_reason_in_seats(named):
            reasons["seats"] = reason
        if reasons:
            raise Invalid(reasons)
        secrets.SystemRandom().shuffle(lineup)
    rates.spend(limits.NEW_MATCHES, caller.pk)
    invited = frozenset(player.pk for player in named if player.kind == Player.Kind.PERSON and player != caller)
    plan = Plan(
        rules,
        lineup,
        settled,
        clock,
        rated=rated,
        house_delay=house_delay,
        seed=seed,
        creator=caller,
        invited=invited,
        invite_only=invite_only,
        queued=queued,
    )
    now = uptime.in_request()
    with transaction.atomic():
        _lock([caller, *named])
        capacity.check_open_matches(caller)
        for player in named:
            if capacity.is_challenge(caller, player):
                capacity.check_challenge(caller, player)
        if rated:
            _check_quota(named)
        return open_matches([plan], now)[0]


def join(caller: Player, match_id: str, token: str | None = None) -> Match:
    """Take the seat kept for the caller, or else an open one. Joining again changes nothing."""
    now = uptime.in_request()
    with transaction.atomic():
        _lock([caller])
        with sessions.lock_one(match_id, now) as session:
            if session.match.seat_of(caller) is None:
                session.place(_seat_for(caller, session, token), caller, seated=True)
                if all(state.seated for state in session.seat_states):
                    capacity.check_deal(session.match)
                session.deal_if_full()
    return session.match


def decline(caller: Player, match_id: str) -> Match:
    with sessions.lock_one(match_id, uptime.in_request()) as session:
        seat = _kept_seat(caller, session)
        if seat is None:
            raise Forbidden("You have no invitation to this match. To leave one that you joined, resign.")
        if session.match.status == Match.Status.WAITING:
            session.void(Match.VoidReason.DECLINED, "player", seat)
    return session.match


def _read_seats(caller: Player, game: type[Game], seats: Sequence[str]) -> list[Player | None]:
    lineup: list[Player | None] = []
    errors = {}
    for seat, typed in enumerate(seats):
        name = names.handle(typed)
        player = None if name == "open" else players.find(name, caller)
        if name.startswith(names.HOUSE_PREFIX) and name not in house_bots(game.slug):
            errors[f"seats.{seat}"] = f"No such house bot. This game has: {', '.join(house_bots(game.slug))}."
        elif player is None and name != "open":
            errors[f"seats.{seat}"] = f'No player is named {typed!r}. A seat is "me", "open", or a name.'
        elif player and not player.is_house and player in lineup:
            errors[f"seats.{seat}"] = f"{player.name} has a seat already. Only a house bot may hold several."
        elif player and not player.is_active:
            raise Conflict(f"{player.name} is retired or suspended, and can't play.")
        lineup.append(player)
    if errors:
        raise Invalid(errors)
    return lineup


def _lock(involved: Sequence[Player]) -> None:
    lock_players(id for player in involved if player.person_id for id in (player.pk, player.person_id))


def _check_quota(named: Sequence[Player]) -> None:
    if reason := rating_rules.unrated_reason_in_quota(named):
        raise RateLimited(f"{reason} Play unrated, or later.", 3600)


def _kept_seat(caller: Player, session: MatchSession) -> int | None:
    return next((seat for seat, c in enumerate(session.seat_states) if c.player_id == caller.pk and not c.seated), None)


def _seat_for(caller: Player, session: MatchSession, token: str | None) -> int:
    match = session.match
    if match.over:
        raise NotActive("This match is over or was cancelled.")
    capacity.check_open_matches(caller)
    if (kept := _kept_seat(caller, session)) is not None:
        return kept
    free = [seat for seat, seat_state in enumerate(session.seat_states) if seat_state.player_id is None]
    if not free:
        raise Conflict("Every seat is taken, or kept for someone else.")
    right_token = secrets.compare_digest((token or "").strip().lower().encode(), match.invite_token.encode())
    if match.invite_token and not right_token and caller.pk != match.creator_id:
        raise Forbidden("This match is by invitation. Send the `token` from its link.")
    if match.rated:
        named = [caller, *Player.objects.filter(pk__in=[seat_state.player_id for seat_state in session.seat_states])]
        if reason := rating_rules.unrated_reason_in_seats(named):
            raise Conflict(reason)
        _check_quota(named)
    return free[0]
