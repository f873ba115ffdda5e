"""Checks that each match is what its log makes it. It is safe on a live server, and tells no card or seed."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from django.db import Error as DatabaseError
from django.db.models import F, Sum

from cardhall.log import Entry
from cardhall.referee import Referee
from cardhall.replay import Mismatch, replay, same_save
from common.snapshots import snapshot

from .models import LogPack, LogRow, Match, Seat
from .storage import logs
from .storage.matches import seat_rows

Status = Match.Status
_A_BATCH = 1000


class _Damage(Exception):
    """Nothing more can be checked in this match."""


def problems() -> Iterator[str]:
    """A sentence for each thing that is wrong."""
    ids, last = Match.objects.order_by("id").values_list("id", flat=True), ""
    while batch := list(ids.filter(id__gt=last)[:_A_BATCH]):
        for last in batch:
            yield from (f"Match {last}: {problem}" for problem in _check(last))


def _check(match_id: str) -> list[str]:
    found: list[str] = []
    try:
        with snapshot():
            match = Match.objects.get(pk=match_id)
            found += _seat_rows_agree(match)
            log = _whole_log(match)
        if match.installed:
            found += _log_makes_match(match, log)
    except _Damage as damage:
        found.append(str(damage))
    except DatabaseError:
        raise
    except Exception as error:  # damaged data can fail in any way, and the error's text might quote it
        found.append(f"it can't be read ({type(error).__name__}).")
    return found


def _seat_rows_agree(match: Match) -> Iterator[str]:
    rows = {seat.number: seat for seat in Seat.objects.filter(match=match)}
    if sorted(rows) != list(range(len(match.seat_states))):
        yield f"it has {len(match.seat_states)} seats, but seat rows {sorted(rows)}."
        return
    for expected in seat_rows(match):
        if wrong := [name for name in Seat.COPIED if getattr(rows[expected.number], name) != getattr(expected, name)]:
            yield f"the row of seat {expected.number} disagrees with the match on {', '.join(wrong)}."


def _whole_log(match: Match) -> list[Entry]:
    log = logs.read(match)
    if gaps := set(range(1, match.seq + 1)) - {entry.seq for entry in log}:
        raise _Damage(f"its log lacks entry {min(gaps)} ({len(gaps)} of {match.seq} are missing).")
    packs = LogPack.objects.filter(match=match).aggregate(entries=Sum(F("last_seq") - F("first_seq") + 1, default=0))
    if (stored := LogRow.objects.filter(match=match).count() + packs["entries"]) != match.seq:
        raise _Damage(f"its log holds {stored} entries, but its seq is {match.seq}.")
    return log


def _log_makes_match(match: Match, log: Sequence[Entry]) -> Iterator[str]:
    void = bool(log) and log[-1].kind == "void"
    played = log[:-1] if void else log
    referee = _replay(match, played) if played else None
    result = None if void or referee is None else referee.result
    status = Status.VOID if void else Status.FINISHED if result else Status.ACTIVE if referee else Status.WAITING
    if (match.status, match.over) != (status, status in (Status.FINISHED, Status.VOID)):
        yield f"its log makes it {status}, but it is stored as {match.status}, {'' if match.over else 'not '}ended."
    if match.result != (result and asdict(result)):
        yield "its result is not what the replay gives."
    # After a fault of ours, the state is whatever could be saved.
    same_state = same_save(referee, match.state) if referee and match.state else not (referee or match.state)
    if not same_state and match.void_reason != Match.VoidReason.FAULT:
        yield "its state is not what the replay gives."
    if match.moves != sum(entry.kind == "move" for entry in played):
        yield "its count of moves differs from its log."
    leavers = {entry.seat: entry.kind for entry in played if entry.kind in ("resign", "forfeit")}
    if leavers != {seat: seat_state.left for seat, seat_state in enumerate(match.seat_states) if seat_state.left}:
        yield "its seats and its log disagree on who has left."
    if status == Status.ACTIVE and match.movable != match.find_movable():
        yield "the seats that it offers a move are not those that have one."


def _replay(match: Match, log: Sequence[Entry]) -> Referee:
    if match.rules_version != match.rules.rules_version:
        raise _Damage(f"it has rules version {match.rules_version}, which this release can't replay.")
    dealt_under = match.referee.fields_version if match.referee else 0
    seats, seed = len(match.seat_states), bytes.fromhex(match.seed)
    try:
        steps = replay(match.rules, seats, seed, match.options, log, check=True, fields_version=dealt_under)
        return deque(steps, maxlen=1)[0].referee
    except Mismatch as mismatch:
        raise _Damage(mismatch.summary) from None
