"""Opening matches whose terms are settled. `lobby` settles them for a player, and a tournament for itself."""

import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True, slots=True)
class Plan:
    game: type[Game]
    players: Sequence[Player | None]
    """In seat order. None leaves a seat open."""
    options: Options
    clock: Clock | None
    rated: bool = False
    unrated_reason: str = ""
    house_delay: float | None = None
    """None is no delay, or in a race a person's reaction time."""
    seed: str | None = None
    creator: Player | None = None
    invited: frozenset[int] = frozenset()
    """The ids of players who don't sit until they join."""
    invite_only: bool = False
    private: bool = False
    metadata: dict[str, Any] | None = None
    queued: bool = False
    tournament_id: str | None = None
    staff_event: bool = False
    versions: Sequence[HostedVersion | None] = ()
    """By seat: the upload that plays there, whatever the bot has done since. None is the bot as it is now."""
    low_priority: bool = False
    fuel: int | None = None
    """For each turn of a hosted bot. None is the usual allowance."""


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
    usual_delay = REACTION_SECONDS if plan.game.is_race(plan.options) else 0
    match = Match(
        game=plan.game.slug,
        rules_version=plan.game.rules_version,
        options=plan.options,
        seed=plan.seed or secrets.token_hex(32),
        seed_given=plan.seed is not None,
        move_seconds=plan.clock.move_seconds if plan.clock else None,
        bank_seconds=plan.clock.bank_seconds if plan.clock else None,
        house_delay=usual_delay if plan.house_delay is None else plan.house_delay,
        rated=plan.rated,
        unrated_reason=plan.unrated_reason,
        creator=plan.creator,
        invite_token=secrets.token_hex(12) if plan.invite_only else "",
        private=plan.private,
        metadata=plan.metadata,
        queued=plan.queued,
        tournament_id=plan.tournament_id,
        staff_event=plan.staff_event,
        low_priority=plan.low_priority,
        seat_states=[SeatState(downtime=uptime.downtime) for _ in plan.players],
    )
    session = MatchSession(match, uptime)
    session.changed = session.seats_changed = True
    for seat, player in enumerate(plan.players):
        if player is not None:
            challenged = plan.creator is not None and capacity.is_challenge(plan.creator, player)
            version = plan.versions[seat] if plan.versions else None
            session.place(seat, player, seated=player.pk not in plan.invited, challenged=challenged, version=version)
            match.seat_states[seat].fuel = plan.fuel
    session.deal_if_full()
    bot_turns.play_instant_moves(session)
    return session
