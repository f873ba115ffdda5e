"""A player's own matches: creating one, and joining or declining one that waits."""

import secrets
from collections.abc import Mapping, Sequence

from django.db import transaction

from cardhall.bots import house_bots
from cardhall.rules import Game, get_game
from common import limits, rates, uptime
from common.errors import Conflict, Forbidden, Invalid, NotActive, RateLimited
from games import rated as rating_bars
from games import selectors, store
from games.chairs import DEFAULT_CLOCK, Clock
from games.models import LIVE, Match
from games.table import Table
from players import names
from players import selectors as players
from players.models import Player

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
        bars = rating_bars.bar_in_terms(rules, settled, clock)
        if seed:
            bars["seed"] = "A rated match gets its seed from the server."
        if bar := rating_bars.bar_in_seats(named):
            bars["seats"] = bar
        if bars:
            raise Invalid(bars)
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
        _check_open_matches(caller)
        for player in named:
            if player.is_bot and player.owner_id != caller.person_id:
                _check_takes_strangers(player)
        if rated:
            _check_quota(named)
        return open_matches([plan], now)[0]


def join(caller: Player, match_id: str, token: str | None = None) -> Match:
    """Take the seat kept for the caller, or else an open one. Joining again changes nothing."""
    now = uptime.in_request()
    with transaction.atomic():
        _lock([caller])
        with store.table(match_id, now) as table:
            if table.match.seat_of(caller) is None:
                table.place(_seat_for(caller, table, token), caller, seated=True)
                table.deal_if_full()
    return table.match


def decline(caller: Player, match_id: str) -> Match:
    with store.table(match_id, uptime.in_request()) as table:
        seat = _kept_seat(caller, table)
        if seat is None:
            raise Forbidden("You have no invitation to this match. To leave one that you joined, resign.")
        if table.match.status == Match.Status.WAITING:
            table.void(Match.VoidReason.DECLINED, "player", seat)
    return table.match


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


def _check_open_matches(caller: Player) -> None:
    created = Match.objects.filter(status__in=LIVE, creator=caller).count()
    if limits.reached(max(created, caller.seats.filter(live=True).count()), limits.OPEN_MATCHES):
        raise RateLimited(f"A player may have {limits.OPEN_MATCHES} open matches. Finish or resign one first.", 60)


def _check_takes_strangers(bot: Player) -> None:
    if bot.accepts != Player.Accepts.ANYONE:
        raise Conflict(f'{bot.name} takes matches only from its owner, who can set `accepts` to "anyone".')
    if not bot.online:
        raise Conflict(f"{bot.name} is offline. Try again when it is running.")
    if selectors.clocked_matches([bot.pk])[bot.pk] >= bot.max_matches:
        raise Conflict(f"{bot.name} is in {bot.max_matches} matches, which is all that it takes. Try again later.")


def _check_quota(named: Sequence[Player]) -> None:
    if bar := rating_bars.bar_in_quota(named):
        raise RateLimited(f"{bar} Play unrated, or later.", 3600)


def _kept_seat(caller: Player, table: Table) -> int | None:
    return next((seat for seat, c in enumerate(table.chairs) if c.player_id == caller.pk and not c.seated), None)


def _seat_for(caller: Player, table: Table, token: str | None) -> int:
    match = table.match
    if match.over:
        raise NotActive("This match is over or was cancelled.")
    _check_open_matches(caller)
    if (kept := _kept_seat(caller, table)) is not None:
        return kept
    free = [seat for seat, chair in enumerate(table.chairs) if chair.player_id is None]
    if not free:
        raise Conflict("Every seat is taken, or kept for someone else.")
    right_token = secrets.compare_digest((token or "").strip().lower().encode(), match.invite_token.encode())
    if match.invite_token and not right_token and caller.pk != match.creator_id:
        raise Forbidden("This match is by invitation. Send the `token` from its link.")
    if match.rated:
        named = [caller, *Player.objects.filter(pk__in=[chair.player_id for chair in table.chairs])]
        if bar := rating_bars.bar_in_seats(named):
            raise Conflict(bar)
        _check_quota(named)
    return free[0]
