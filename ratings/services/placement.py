"""Deals the ladder's rated matches, to place the versions whose strengths are not known well enough yet."""

import random
import time
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from cardhall.rules import get_game
from common import uptime
from games.models import Seat
from games.models.clock import TOURNAMENT_CLOCK
from games.services import capacity
from games.services.opening import Plan, lock_players, open_matches
from players.models import Player
from ratings import selectors
from ratings.models import QUOTA_PERIOD, LadderBudget, LadderMatch
from ratings.pairing import GameField, choose_pairs

from . import budget, strengths

QUIET_FOR = timedelta(seconds=5)


def sweep() -> None:
    now = timezone.now()
    if not settings.LADDER_CORES or LadderBudget.objects.filter(quiet_until__range=(now, now + QUIET_FOR)).exists():
        return
    began, entrants = time.thread_time(), selectors.entrants()
    strengths.refit_if_field_shrank(entrants)
    unplaced = selectors.unplaced(entrants)
    cores, clock = budget.cores_allowed(), uptime.in_worker()
    with transaction.atomic():
        account = budget.lock_and_top_up(cores)
        ladders = [GameField(game, entrants[game], players) for game, players in unplaced.items()]
        if not any(ladder.wanting for ladder in ladders):
            account.quiet_until = now + QUIET_FOR
        elif account.seconds > 0:
            # Workers that have fallen behind get no more until they catch up.
            allowed = min(account.seconds, cores * budget.SAVED_SECONDS - _seconds_queued())
            room = _lock_bots([player for game in unplaced for player in entrants[game] if player.is_bot])
            pairs = choose_pairs(ladders, room, allowed)
            for pair, match in zip(pairs, open_matches(list(map(_plan, pairs)), clock), strict=True):
                pair.match = match
            LadderMatch.objects.bulk_create(pairs)
            LadderMatch.objects.filter(created_at__lt=now - QUOTA_PERIOD).delete()
            account.seconds -= sum(pair.seconds for pair in pairs) + time.thread_time() - began
        account.save()


def _lock_bots(bots: Sequence[Player]) -> dict[int, int]:
    """How many matches the ladder may deal each. It leaves a place for a tournament, and gives way to one."""
    locked = lock_players(bot.pk for bot in bots)
    playing = Seat.objects.filter(player__in=locked, live=True)
    in_tournaments = set(playing.exclude(match__tournament=None).values_list("player", flat=True))
    room = capacity.room_for_dealing(list(locked.values()))
    dealt = LadderMatch.objects.filter(revision=None, match__ended_at=None).values_list("player", "opponent")
    on_ladder = {pk for pair in dealt for pk in pair}
    for bot in bots:
        fresh = locked[bot.pk]
        room[bot.pk] -= fresh.max_matches > 2
        if not fresh.is_active or fresh.version != bot.version:
            room[bot.pk] = 0
        elif bot.pk in in_tournaments:
            # A tournament can last hours, and every newcomer needs to meet each hosted bot.
            room[bot.pk] = int(bot.hosted and bot.pk not in on_ladder)
    return room


def _seconds_queued() -> float:
    """The estimated cost of the ladder's matches that workers are playing, or have yet to play."""
    live = LadderMatch.objects.filter(revision=None, match__ended_at=None)
    return sum(
        seconds
        for seconds, seats in live.values_list("seconds", "match__seat_states")
        if all(seat.in_server for seat in seats)
    )


def _plan(pair: LadderMatch) -> Plan:
    game, players = get_game(pair.game), random.SystemRandom().sample([pair.player, pair.opponent], 2)
    options = game.check_setup(2, game.rated_options)
    # With a remote bot at the table, a race keeps the house's usual reaction time.
    delay = 0 if all(player.is_house or player.hosted for player in players) else None
    return Plan(
        game, players, options, TOURNAMENT_CLOCK, rated=True, house_delay=delay, staff_event=True, low_priority=True
    )
