"""Counts the matches that have ended: enters them in the ledger, and tells the apps above."""

from django.db import transaction

from common.enqueue import enqueue_on_commit
from common.errors import Forbidden
from games import selectors as matches
from games.models import Match
from games.services import maintenance, staff_actions
from players.models import Player
from ratings import signals

from . import budget, ledger, locks

_BATCH_SIZE = 200


def sweep() -> None:
    for game in set(matches.uncounted().values_list("game", flat=True)[: 5 * _BATCH_SIZE]):
        count(game)


def count(game: str) -> None:
    """Count one batch of a game's matches, all or nothing."""
    waiting = matches.uncounted().filter(game=game)
    if not waiting.exists():
        return
    with transaction.atomic():
        ladder = locks.ladder(game)
        ended = list(waiting.only("status", "rated", "tournament", "result", "ended_at")[:_BATCH_SIZE])
        ledger.apply_results(ladder, [match for match in ended if match.rated])
        budget.settle(ladder, ended)
        signals.counting.send(None, matches=ended)
        maintenance.mark_counted(ended)
        if len(ended) == _BATCH_SIZE:
            enqueue_on_commit("ratings.count", game)


def void_match(caller: Player | None, match_id: str) -> Match:
    """Void a match in any state. Ratings and standings are as if it had never been, by the time that this returns."""
    if caller is not None and not caller.is_staff:
        raise Forbidden("Only staff may do this.")
    match = staff_actions.void(match_id)
    count(match.game)
    return match
