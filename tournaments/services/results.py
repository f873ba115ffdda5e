"""Enters the results of ended matches in their tournaments."""

from collections.abc import Sequence

from django.utils import timezone

from common import sql
from games.models import Match
from tournaments.models import Pairing, Tournament

from . import locks
from .scorebook import Scorebook

MOST_DEALS = 3
_PAIRINGS = sql.Rows(Pairing)


def apply_results(ended: Sequence[Match]) -> None:
    for tournament_id in sorted({match.tournament for match in ended if match.tournament}):
        _settle(locks.tournament(tournament_id), {m.pk: m for m in ended if m.tournament == tournament_id})


def _settle(tournament: Tournament, ended: dict[str, Match]) -> None:
    pairings = list(Pairing.objects.filter(match__in=list(ended)).order_by("id"))
    settled, taken_back = [], False
    for pairing in pairings:
        match = ended[pairing.match_id or ""]
        if pairing.status == Pairing.Status.PLAYING:
            if match.result:
                pairing.status, pairing.ranks = Pairing.Status.PLAYED, _ranks(pairing, match.result["ranks"])
            elif not _void(tournament, pairing):
                continue
            settled.append(pairing)
        elif pairing.status == Pairing.Status.PLAYED and not match.result and not _must_stand(tournament, pairing):
            taken_back = True
            if not _void(tournament, pairing):
                tournament.done -= 1
    _PAIRINGS.update(["status", "match_id", "absent", "ranks"], pairings)
    tournament.done += len(settled)
    if taken_back:
        Scorebook.recount(tournament)
    elif settled:
        Scorebook.enter(tournament, settled)
    if tournament.running:
        tournament.due_at = timezone.now()
    tournament.save()


def _ranks(pairing: Pairing, dealt_ranks: Sequence[int]) -> list[int | None]:
    ranks = iter(dealt_ranks)
    return [None if seed in pairing.absent else next(ranks) for seed in pairing.seeds]


def _void(tournament: Tournament, pairing: Pairing) -> bool:
    """Have it played again if that can be, and then say False. Otherwise it is void for good."""
    pairing.ranks, pairing.absent = None, []
    if _is_current(tournament, pairing) and pairing.deals < MOST_DEALS:
        pairing.status, pairing.match_id = Pairing.Status.PENDING, None
        return False
    pairing.status = Pairing.Status.VOID
    return True


def _is_current(tournament: Tournament, pairing: Pairing) -> bool:
    return tournament.running and pairing.wave == tournament.wave


def _must_stand(tournament: Tournament, pairing: Pairing) -> bool:
    """A bracket can't be redrawn once it has been built on a result."""
    return tournament.format == Tournament.Format.KNOCKOUT and not _is_current(tournament, pairing)
