"""Keeps ladder matches within the operator's share of the CPU.

A match is charged an estimate when it is dealt, and the difference from what it really took when it is counted.
"""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from games.models import Match
from ratings.models import Ladder, LadderBudget, LadderMatch

# The part of its share that the ladder keeps while a tournament has matches in play.
SHARE_BESIDE_TOURNAMENTS = 0.2
# Unspent time is saved up for this many seconds at most.
SAVED_SECONDS = 2
# CPU seconds that `Match.worker_ms` leaves out: to deal, store and count a match, and to serve a remote bot's move.
_PER_MATCH, _PER_REMOTE_MOVE = 0.015, 0.002


def cores_allowed() -> float:
    tournaments_playing = Match.objects.filter(status=Match.Status.ACTIVE).exclude(tournament=None).exists()
    return float(settings.LADDER_CORES) * (SHARE_BESIDE_TOURNAMENTS if tournaments_playing else 1)


def lock_and_top_up(cores: float) -> LadderBudget:
    """The caller saves it."""
    budget, now = LadderBudget.objects.select_for_update().get_or_create()[0], timezone.now()
    earned = cores * max(0, (now - budget.topped_up_at).total_seconds())
    budget.seconds, budget.topped_up_at = min(budget.seconds + earned, cores * SAVED_SECONDS), now
    return budget


def charge(seconds: float) -> None:
    LadderBudget.objects.update(seconds=F("seconds") - seconds)


def settle(ladder: Ladder, ended: Sequence[Match]) -> None:
    """Charge the true cost of the ladder's own among these matches, which have just been counted."""
    dealt = LadderMatch.objects.filter(match__in=ended, revision=None).select_related("match").defer("match__state")
    rows, extra = list(dealt), 0.0
    for row in rows:
        remote_moves = sum(seat.replies for seat in row.match.seat_states if seat.driver in ("dial_out", "webhook"))
        cost = _PER_MATCH + row.match.worker_ms / 1000 + _PER_REMOTE_MOVE * remote_moves
        extra += cost - row.seconds
        row.seconds, row.revision = cost, ladder.revision
    if rows:
        LadderMatch.objects.bulk_update(rows, ["seconds", "revision"])
        charge(extra)
