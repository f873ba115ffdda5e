"""Opening matches whose terms are settled. `creation` settles them for a player, and a tournament for itself."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction

from cardhall.rules import Game, Options
from common.uptime import Uptime
from games.models import Clock, Match, SeatState
from games.play import bot_turns
from games.play.session import MatchSession
from games.workflows import HostedVersion
from players.models import Player

from . import capacity, sessions

REACTION_SECONDS = 1.5


class Plan:
    """A match that is yet to be saved, and who is to sit in it. `columns` are the match's own, such as `rated`.

    `players` and `versions` are by seat. None in `players` is an open seat, and in `versions` the bot as it is now.
    Those who are `invited` don't sit until they join. `fuel` replaces a hosted bot's usual allowance for a turn.
    By default `house_delay` is 0, or in a race a person's reaction time.
    """

    def __init__(
        self,
        game: type[Game],
        players: Sequence[Player | None],
        options: Options,
        clock: Clock | None,
        *,
        house_delay: float | None = None,
        seed: str | None = None,
        invited: Collection[Player] = (),
        versions: Sequence[HostedVersion | None] = (),
        fuel: int | None = None,
        **columns: Any,
    ) -> None:
        self.players, self.invited, self.versions, self.fuel = players, invited, versions, fuel
        usual_delay = REACTION_SECONDS if game.is_race(options) else 0
        self.match = Match(
            game=game.slug,
            rules_version=game.rules_version,
            options=options,
            seed=seed or secrets.token_hex(32),
            seed_given=seed is not None,
            house_delay=usual_delay if house_delay is None else house_delay,
            **(asdict(clock) if clock else {}),
            **columns,
        )


def lock_players(player_ids: Iterable[int]) -> dict[int, Player]:
    """Hold these while counting their matches and opening more, and take them before any match's lock."""
    locked = Player.objects.select_for_update(no_key=True).filter(pk__in=set(player_ids)).order_by("pk")
    return {player.pk: player for player in locked}


def lock_with_owners(players: Sequence[Player]) -> None:
    lock_players(id for player in players if player.person_id for id in (player.pk, player.person_id))


@transaction.atomic
def open_matches(plans: Sequence[Plan], uptime: Uptime) -> list[Match]:
    """Create the matches, and deal those that are full."""
    locked = [_new_session(plan, uptime) for plan in plans]
    sessions.save(locked)
    return [session.match for session in locked]


def _new_session(plan: Plan, uptime: Uptime) -> MatchSession:
    match = plan.match
    match.seat_states = [SeatState(downtime=uptime.downtime) for _ in plan.players]
    session = MatchSession(match, uptime)
    session.changed = session.seats_changed = True
    for seat, player in enumerate(plan.players):
        if player is not None:
            challenged = match.creator is not None and capacity.is_challenge(match.creator, player)
            version = plan.versions[seat] if plan.versions else None
            session.place(seat, player, seated=player not in plan.invited, challenged=challenged, version=version)
            match.seat_states[seat].fuel = plan.fuel
    session.deal_if_full()
    bot_turns.play_instant_moves(session)
    return session
