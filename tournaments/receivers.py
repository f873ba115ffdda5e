"""Keeps tournaments in step with matches and players."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from django.db import transaction
from django.dispatch import receiver

from common.enqueue import enqueue_on_commit
from games import signals as games
from games.models import Match
from hosting import signals as hosting
from hosting.models import Version
from players import signals as players
from players.models import Player
from ratings import signals as ratings

from .services import dealing, entries, freezing, results, schedules, tournaments


@receiver(games.ended)
def on_ended(matches: Sequence[Match], **_: object) -> None:
    for game in {match.game for match in matches if _worth_a_task(match)}:
        enqueue_on_commit("tournaments.advance", game)


def _worth_a_task(match: Match) -> bool:
    """Matches among the server's own bots end every few milliseconds, so they are counted in batches."""
    if match.tournament and match.unattended:
        return dealing.running_low(match.tournament)
    return bool(match.tournament)


@receiver(ratings.counting)
def on_counting(matches: Sequence[Match], **_: object) -> None:
    results.apply_results(matches)


@receiver(games.void_considered)
def on_void_considered(match: Match, **_: object) -> str:
    return results.effect_of_voiding(match)


@receiver(players.version_changed)
def on_version_changed(player: Player, submitted_at: datetime, **_: object) -> None:
    freezing.follow(player, submitted_at)


@receiver(hosting.overtaken)
def on_overtaken(version: Version, replaced_at: datetime, **_: object) -> None:
    freezing.follow_overtaken(version, replaced_at)


@receiver(players.leaving)
def on_leaving(player: Player, **_: object) -> None:
    # After the commit, because a tournament's lock is taken before a player's.
    for follow in (entries.withdraw_everywhere, tournaments.cancel_open_ones_of, schedules.stop_those_of):
        transaction.on_commit(partial(follow, player), robust=True)
