"""Ending a match, counting its result in ratings and standings, and voiding it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from common.enqueue import enqueue_on_commit
from games import selectors as matches
from games.models import Match
from games.services import maintenance
from hosting import selectors as hosting
from players.models import Player
from players.services import staff_log
from ratings.models import Ladder
from ratings.services import budget, ledger
from tournaments.models import Tournament
from tournaments.selectors import access
from tournaments.services import dealing, results

_BATCH_SIZE = 200

effect_of_voiding = results.effect_of_voiding
version_for = hosting.version_for


def matches_ended(ended: Sequence[Match]) -> None:
    """Have a worker count the results that someone is waiting for. The sweep counts the rest, and any that are lost."""
    for game in {match.game for match in ended if _is_awaited(match)}:
        enqueue_on_commit("workflows.count", game)


def _is_awaited(match: Match) -> bool:
    """Matches among the server's own bots end every few milliseconds, so they are counted in batches."""
    if match.tournament_id:
        return not match.unattended or dealing.running_low(match.tournament_id)
    return match.rated and not (match.unattended and match.creator_id is None)


def count_all() -> None:
    for game in set(matches.uncounted().values_list("game", flat=True)[: 5 * _BATCH_SIZE]):
        count(game)


def count(game: str) -> None:
    """Count one batch of a game's ended matches, all or nothing."""
    waiting = matches.uncounted().filter(game=game)
    if not waiting.exists():
        return
    with transaction.atomic():
        ladder = Ladder.lock(game)
        ended = list(waiting.only("status", "rated", "tournament", "result", "ended_at")[:_BATCH_SIZE])
        ledger.apply_results(ladder, [match for match in ended if match.rated])
        budget.settle(ladder, ended)
        results.apply_results(ended)
        maintenance.mark_counted(ended)
        if len(ended) == _BATCH_SIZE:
            enqueue_on_commit("workflows.count", game)


@transaction.atomic
def void(match_id: str, caller: Player) -> Match:
    """Void a match in any state, and take it out of ratings and standings."""
    match = maintenance.void(match_id)
    staff_log.record(caller, match, "Voided the match.")
    # After the commit, because a ladder's lock is taken before a match's.
    transaction.on_commit(partial(count, match.game))
    return match


def seen_through_tournaments(viewer: Player, prefix: str) -> Q:
    return Q((f"{prefix}tournament__in", access.visible(Tournament, viewer).filter(private=True).values("id")))


def tournaments_sealed_from(viewer: Player | None) -> QuerySet[Any, Any]:
    return access.sealed_from(viewer).values("id")
