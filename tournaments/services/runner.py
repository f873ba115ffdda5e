"""Advances tournaments: starts them, pairs each stage, deals, and finishes them. All of it can safely run twice."""

import logging
from datetime import datetime, timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common import uptime
from common.enqueue import enqueue_on_commit
from common.errors import Conflict
from players.models import Player
from ratings.selectors import slow_house_bots
from tournaments.formats import PlannedMatch, Record, duel, knockout
from tournaments.models import Entry, Pairing, Tournament
from tournaments.selectors import access, lists

from . import dealing, finals, freezing, gauntlets, records, strengths, tournaments

logger = logging.getLogger(__name__)

_RECHECK_SLOWLY = timedelta(minutes=1)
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
            logger.exception("Tournament %s could not be advanced", tournament_id)
            Tournament.objects.filter(pk=tournament_id, ended_at=None).update(due_at=timezone.now() + _AFTER_A_FAULT)


def run(tournament_id: str, *, thorough: bool = False) -> None:
    seen = Tournament.objects.defer(*Tournament.BULKY).get(pk=tournament_id)
    if seen.running and not seen.unplayable_reason and not seen.is_gauntlet and seen.done == seen.paired:
        _pair_next_stage(seen)
    now = uptime.in_worker()
    with transaction.atomic():
        tournament = access.lock(Tournament, tournament_id)
        if tournament.over:
            return
        was_running, look_again_at = tournament.running, _advance(tournament, now, thorough)
        if not tournament.over:
            tournament.due_at = min(filter(None, [look_again_at, tournament.ends_at]), default=None)
            tournament.save()
            if was_running and freezing.is_past(look_again_at):
                enqueue_on_commit("workflows.count", tournament.game)


def _advance(tournament: Tournament, now: uptime.Uptime, thorough: bool) -> datetime | None:
    """Each step gives the time to look again, if there is one."""
    if freezing.is_past(tournament.ends_at):
        if tournament.running:
            tournaments.close(tournament, Status.FINISHED, "It reached its end time.")
        else:
            tournaments.close(tournament, Status.CANCELLED, "It had not started by its end time.")
        return None
    if tournament.unplayable_reason:  # the operator may put it right
        return timezone.now() + _RECHECK_SLOWLY
    if tournament.open:
        return _start_if_due(tournament, timezone.now())
    if tournament.is_gauntlet:
        return _advance_gauntlet(tournament, now)
    return dealing.deal(tournament, now, thorough=thorough)


def _advance_gauntlet(tournament: Tournament, now: uptime.Uptime) -> datetime | None:
    look_again_at = gauntlets.release_late_entries(tournament)
    if opponent := tournament.frozen_opponents.filter(player__is_active=False).first():
        # It resigns its matches, so the marks can't be compared any more.
        tournaments.close(tournament, Status.CANCELLED, f"Its opponent {opponent} was retired or suspended.")
    elif look_again_at is None and gauntlets.is_complete(tournament):
        tournaments.close(tournament, Status.FINISHED)
    elif gauntlets.deal(tournament, now):
        return timezone.now()
    return look_again_at


def _start_if_due(tournament: Tournament, now: datetime) -> datetime | None:
    qualifier = tournament.qualify_from
    if qualifier and qualifier.status == Status.CANCELLED:
        tournaments.close(tournament, Status.CANCELLED, "The tournament that its entrants come from was cancelled.")
        return None
    if qualifier and not finals.is_decided(qualifier):
        # A qualifier wakes its finals when it closes. The slow check is for one that was being created just then.
        return now + (dealing.NEXT_SWEEP if qualifier.over else _RECHECK_SLOWLY)
    if (tournament.starts_at > now) if tournament.starts_at else not qualifier:
        return tournament.starts_at
    if not freezing.is_settled(tournament):
        checking = freezing.awaited_checks(tournament)
        return now + dealing.NEXT_SWEEP if checking else freezing.last_extension(tournament) or now
    try:
        with transaction.atomic():
            if not tournaments.begin(tournament):
                few = "no" if tournament.is_gauntlet else "fewer than two"
                tournaments.close(tournament, Status.CANCELLED, f"It had {few} entrants at its start time.")
    except Conflict as problem:  # the organiser can put it right
        tournament.refresh_from_db()
        tournament.note = problem.detail[:200]
        return now + _RECHECK_SLOWLY
    return now


def _pair_next_stage(seen: Tournament) -> None:
    """A big Swiss round takes a while to pair, so that is done without the lock."""
    entries = lists.entries(seen)
    totals = [Record.load(entry.record) for entry in entries]
    withdrawn = {entry.seed for entry in entries if entry.has_left}
    stage = seen.setup.next_stage(totals, seen.round, withdrawn)
    if not stage:
        strengths.fit_tournament(seen.pk)
    with transaction.atomic():
        tournament = access.lock(Tournament, seen.pk)
        if not tournament.running or (tournament.stage, tournament.revision) != (seen.stage, seen.revision):
            return
        if tournament.format == Tournament.Format.DUEL and tournament.stage:
            test = duel.Duel.of(tournament.setup, totals)
            tournament.trace.append([tournament.done, test.points, test.opponent_points, *(test.pairs or ())])
        if stage:
            slow = slow_house_bots(tournament.game)
            _add_stage(tournament, stage, {entry.seed for entry in entries if entry.player.name in slow})
        else:
            tournaments.close(tournament, Status.FINISHED, _closing_note(tournament, totals))


def _add_stage(tournament: Tournament, stage: list[PlannedMatch], slow: set[int]) -> None:
    tournament.stage += 1
    tournament.round = max(planned.round for planned in stage)
    pairings = [
        Pairing(
            tournament_id=tournament.pk,
            stage=tournament.stage,
            round=planned.round,
            table=planned.table,
            leg=planned.leg,
            seeds=planned.seats,
            status=Pairing.Status.PENDING if len(planned.seats) > 1 else Pairing.Status.BYE,
        )
        for planned in sorted(stage, key=lambda planned: not slow.isdisjoint(planned.seats))  # quick results first
    ]
    dealing.PAIRINGS.create(pairings)
    byes = [pairing for pairing in pairings if pairing.status == Pairing.Status.BYE]
    tournament.paired += len(pairings) - len(byes)
    if byes:
        records.add(tournament, byes)
    tournament.save()


def _closing_note(tournament: Tournament, totals: list[Record]) -> str:
    setup = tournament.setup
    if tournament.format == Tournament.Format.KNOCKOUT:
        [final] = knockout.bracket(setup, totals)[-1]
        return "No one came to the final, so it has no winner." if final.winner is None else ""
    if tournament.format != Tournament.Format.DUEL or duel.Duel.of(setup, totals).verdict:
        return ""
    if tournament.done < tournament.matches_per_pairing:
        return "A bot was away or withdrew, so the duel stopped undecided."
    return "The duel reached its cap on matches undecided."
