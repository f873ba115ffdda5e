"""Moving tournaments on: starting them, pairing each wave, dealing, and finishing. All of it can run twice."""

import logging
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common import uptime
from common.enqueue import enqueue_on_commit
from players.models import Player
from tournaments import selectors
from tournaments.formats import Fixture, Progress, Record, duel
from tournaments.models import Entry, Pairing, Tournament

from . import dealing, locks, strengths, tournaments
from .scorebook import Scorebook

logger = logging.getLogger(__name__)

_LOOK_AGAIN = timedelta(seconds=0.5)  # so, at the next sweep
_AFTER_A_FAULT = timedelta(seconds=30)
Status = Tournament.Status


def run_due(*, thorough: bool = False) -> None:
    """Run the tournaments that are due, and those that wait for the same bots. The longest wait goes first."""
    due = list(Tournament.objects.filter(due_at__lte=timezone.now()).values_list("id", flat=True))
    if not due:
        return
    bots = Entry.objects.filter(tournament__in=due, player__kind=Player.Kind.BOT).values("player")
    rivals = Entry.objects.filter(tournament__status=Status.RUNNING, player__in=bots).values("tournament")
    waiting = Tournament.objects.filter(Q(pk__in=due) | Q(pk__in=rivals), due_at__isnull=False)
    for tournament_id in waiting.order_by("dealt_at").values_list("id", flat=True):
        try:
            run(tournament_id, thorough=thorough)
        except DatabaseError:
            raise
        except Exception:  # one tournament's fault must not hold up the others
            logger.exception("Tournament %s could not be moved on", tournament_id)
            Tournament.objects.filter(pk=tournament_id, ended_at=None).update(due_at=timezone.now() + _AFTER_A_FAULT)


def run(tournament_id: str, *, thorough: bool = False) -> None:
    seen = Tournament.objects.defer(*Tournament.BULKY).get(pk=tournament_id)
    if seen.running and seen.done == seen.paired:
        _pair_next_wave(seen)
    now = uptime.in_worker()
    with transaction.atomic():
        tournament = locks.tournament(tournament_id)
        if tournament.over or _keep_time(tournament):
            return
        backlog = dealing.deal(tournament, now, thorough=thorough)
        if backlog.ready or tournament.done == tournament.paired:
            tournament.due_at = timezone.now()
            enqueue_on_commit("tournaments.advance", tournament.game)
        else:
            tournament.due_at = timezone.now() + _LOOK_AGAIN if backlog.waiting else tournament.ends_at
        tournament.save()


def _keep_time(tournament: Tournament) -> bool:
    """Start or end it, if its time has come. True unless it was running and still is."""
    now = timezone.now()
    if tournament.ends_at and tournament.ends_at <= now:
        if tournament.running:
            tournaments.close(tournament, Status.FINISHED, "It reached its end time.")
        else:
            tournaments.close(tournament, Status.CANCELLED, "It had not started by its end time.")
    elif tournament.running:
        return False
    elif tournament.starts_at and tournament.starts_at <= now and not tournaments.begin(tournament):
        tournaments.close(tournament, Status.CANCELLED, "It had fewer than two entrants at its start time.")
    return True


def _pair_next_wave(seen: Tournament) -> None:
    """A big Swiss round takes a while to pair, so that is done without the lock."""
    field = selectors.field(seen)
    records = [Record.load(entry.record) for entry in field]
    withdrawn = frozenset(entry.seed for entry in field if entry.withdrawn or not entry.player.is_active)
    wave = seen.system.next_wave(seen.plan, Progress(records, seen.round, withdrawn))
    if not wave:
        strengths.fit_tournament(seen.pk)
    with transaction.atomic():
        tournament = locks.tournament(seen.pk)
        if not tournament.running or (tournament.wave, tournament.revision) != (seen.wave, seen.revision):
            return
        if tournament.format == Tournament.Format.DUEL and tournament.wave:
            points, _, against = duel.evidence(records)
            tournament.trace.append([tournament.done, points, against])
        if wave:
            _add_wave(tournament, wave, dealing.slow_seeds(tournament, field))
        else:
            tournaments.close(tournament, Status.FINISHED, _early_end(tournament, records))


def _add_wave(tournament: Tournament, wave: list[Fixture], slow: set[int]) -> None:
    tournament.wave += 1
    tournament.round = max(fixture.round for fixture in wave)
    pairings = [
        Pairing(
            tournament=tournament,
            wave=tournament.wave,
            round=fixture.round,
            table=fixture.table,
            leg=fixture.leg,
            seeds=fixture.seats,
            status=Pairing.Status.PENDING if len(fixture.seats) > 1 else Pairing.Status.BYE,
        )
        for fixture in sorted(wave, key=lambda fixture: not slow.isdisjoint(fixture.seats))  # quick results first
    ]
    Pairing.objects.bulk_create(pairings, batch_size=1000)
    byes = [pairing for pairing in pairings if pairing.status == Pairing.Status.BYE]
    tournament.paired += len(pairings) - len(byes)
    if byes:
        Scorebook.enter(tournament, byes)
    tournament.save()


def _early_end(tournament: Tournament, records: list[Record]) -> str:
    if tournament.format != Tournament.Format.DUEL or tournament.plan.sprt.verdict(*duel.evidence(records)):
        return ""
    if tournament.done < tournament.matches_per_pairing:
        return "A bot was away or withdrew, so the duel stopped undecided."
    return "The duel reached its cap on matches undecided."
