"""Enters the results of ended matches in their tournaments."""

from collections.abc import Sequence

from django.utils import timezone

from games.models import Match
from tournaments.models import Pairing, Tournament
from tournaments.selectors import access

from . import dealing, records

MOST_DEALS = 3


def apply_results(ended: Sequence[Match]) -> None:
    for tournament_id in sorted({match.tournament_id for match in ended if match.tournament_id}):
        _settle(access.lock(Tournament, tournament_id), {m.pk: m for m in ended if m.tournament_id == tournament_id})


def effect_of_voiding(match: Match) -> str:
    """What voiding a tournament's match would do to the tournament, for staff who are about to."""
    pairing = Pairing.objects.filter(match=match).select_related("tournament").first()
    if pairing is None:
        return ""
    tournament = pairing.tournament
    if pairing.status == Pairing.Status.PLAYED and _must_stand(tournament, pairing):
        return f"Its result stays in the bracket and the standings of {tournament}, since a bracket is not redrawn."
    if _can_deal_again(tournament, pairing):
        return f"{tournament} is running, and will deal this match again. The new result takes its place."
    redrawn = " A final that has started keeps its entrants." if tournament.finals.exists() else ""
    return f"It scores nothing in the standings of {tournament}, and is not dealt again.{redrawn}"


def _settle(tournament: Tournament, ended: dict[str, Match]) -> None:
    pairings = list(Pairing.objects.filter(match__in=list(ended)).order_by("id"))
    settled, taken_back = [], False
    for pairing in pairings:
        match = ended[pairing.match_id or ""]
        if pairing.status == Pairing.Status.PLAYING:
            if match.result:
                pairing.status, ranks = Pairing.Status.PLAYED, iter(match.result["ranks"])
                pairing.ranks = [None if seed in pairing.absent else next(ranks) for seed in pairing.seeds]
            elif not _void(tournament, pairing):
                continue
            settled.append(pairing)
        elif pairing.status == Pairing.Status.PLAYED and not match.result and not _must_stand(tournament, pairing):
            taken_back = True
            if not _void(tournament, pairing):
                tournament.done -= 1
    dealing.PAIRINGS.update(["status", "match_id", "absent", "ranks"], pairings)
    tournament.done += len(settled)
    if taken_back:
        records.recount(tournament)
    elif settled:
        records.add(tournament, settled)
    if tournament.running:
        tournament.due_at = timezone.now()
    tournament.save()


def _void(tournament: Tournament, pairing: Pairing) -> bool:
    """Mark it to be dealt again and return False, if it can be. Otherwise it is void for good."""
    pairing.ranks, pairing.absent = None, []
    if _can_deal_again(tournament, pairing):
        pairing.status, pairing.match_id = Pairing.Status.PENDING, None
        return False
    pairing.status = Pairing.Status.VOID
    return True


def _can_deal_again(tournament: Tournament, pairing: Pairing) -> bool:
    return _is_current(tournament, pairing) and pairing.deals < MOST_DEALS


def _is_current(tournament: Tournament, pairing: Pairing) -> bool:
    return tournament.running and pairing.stage == tournament.stage


def _must_stand(tournament: Tournament, pairing: Pairing) -> bool:
    """A bracket can't be redrawn once it has been built on a result."""
    return tournament.format == Tournament.Format.KNOCKOUT and not _is_current(tournament, pairing)
