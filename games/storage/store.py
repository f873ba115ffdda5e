"""Locking and saving tables: lock the match, change it, append to the log, save; and only after the commit, notify."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.db import transaction

from common import sql
from common.enqueue import enqueue_on_commit
from common.errors import NotFound
from common.times import now_ms, to_datetime
from common.uptime import Uptime
from common.waiting import notifications
from games import signals, topics
from games.drivers import house
from games.models import Incident, Match, Seat, Webhook
from games.play import schedule
from games.play.session import MatchSession
from players.services import presence

from . import logs, match_cache

_MATCHES = sql.Rows(Match)
_EVERY_SAVE = ("seat_states", "state", "seq", "moves", "revision", "movable", "handed_at", "due_at", "changed_at")
_WITH_SEATS = ("status", "result", "void_reason", "counted", "packed", "started_at", "ended_at")

# PostgreSQL updates a row far more cheaply if no indexed column changes. So in quick play `changed_at` may lag by this
# much, and `due_at` stays at an earlier time that is still this far off. Looking at a match too soon does no harm.
SLACK = timedelta(seconds=2)


def missing(match_id: str) -> NotFound:
    return NotFound(f"There is no match {match_id[:40]!r}. Check its id.")


def read(match_ids: Collection[str], *, lock: bool = False) -> list[Match]:
    """In id order, so that two batches can't deadlock."""
    if not match_ids:
        return []
    return _MATCHES.select(f"WHERE {sql.among('id')} ORDER BY id", [sql.as_json(list(match_ids))], lock=lock)


@contextmanager
def lock(match_ids: Collection[str], uptime: Uptime) -> Iterator[dict[str, MatchSession]]:
    """Lock those of the matches that exist, with their clocks brought up to date. An exception saves nothing."""
    with transaction.atomic():
        matches, now = read(match_ids, lock=True), now_ms()
        locked = {match.id: MatchSession(match, uptime, now) for match in matches}
        for session in locked.values():
            _excuse_lost_calls(session)
            session.fire_clocks()
            if (expires := schedule.expiry(session)) and expires <= uptime.alive_at:
                session.void(Match.VoidReason.EXPIRED, "clock")
        yield locked
        for session in locked.values():
            house.play_quickly(session)
        save(list(locked.values()))


def _excuse_lost_calls(session: MatchSession) -> None:
    """A webhook bot isn't late if our call to it died with its worker. Its clock waits for the next call."""
    for seat_state in session.seat_states:
        deadline = seat_state.webhook and seat_state.deadline(session.match.clock, session.uptime.downtime)
        late = deadline and deadline <= session.uptime.alive_at
        if late and Webhook.objects.filter(pk=seat_state.player_id, busy_until__lte=session.moment).exists():
            seat_state.since, session.changed = None, True


@contextmanager
def lock_one(match_id: str, uptime: Uptime) -> Iterator[MatchSession]:
    with lock([match_id], uptime) as locked:
        if match_id not in locked:
            raise missing(match_id)
        yield locked[match_id]


def save_unless_changed(played: MatchSession) -> bool:
    """Save a table that was played without the lock, unless its match has been saved since it was read."""
    with transaction.atomic():
        revisions = Match.objects.select_for_update(no_key=True).values_list("revision", flat=True)
        unchanged = revisions.get(pk=played.match.id) == played.match.revision
        if unchanged:
            save([played])
    return unchanged


def save(sessions: Sequence[MatchSession]) -> None:
    """Write new matches, and locked ones that changed. Call it inside a transaction."""
    saved = [each for each in sessions if _settle(each)]
    old = [each for each in saved if not each.match._state.adding]
    if new := [each.match for each in saved if each.match._state.adding]:
        Match.objects.bulk_create(new)
    _MATCHES.update(_EVERY_SAVE, [each.match for each in old if not each.seats_changed])
    _MATCHES.update(_EVERY_SAVE + _WITH_SEATS, [each.match for each in old if each.seats_changed])
    logs.append((each.match, each.entries) for each in saved)
    if seats := [seat for each in saved if each.seats_changed for seat in _seats(each.match)]:
        changing = ["player", "version", "live", "rank", "score"]
        Seat.objects.bulk_create(
            seats, update_conflicts=True, unique_fields=["match", "number"], update_fields=changing
        )
    if incidents := [incident for each in sessions for incident in each.incidents]:
        Incident.objects.bulk_create(incidents)
    for player_id in {player_id for each in saved for player_id in _webhooks_to_call(each)}:
        enqueue_on_commit("games.call_webhook", player_id)
    transaction.on_commit(partial(_notify, [each for each in saved if each.changed]), robust=True)


def _settle(played: MatchSession) -> bool:
    """Bring the match's derived columns up to date. False if there is nothing to save."""
    match = played.match
    due_ms, hand_over = schedule.plan(played)
    due_at = None if due_ms is None else to_datetime(due_ms)
    if not played.changed and due_at == match.due_at:
        return False
    if not (played.changed and due_at and match.due_at and played.moment + SLACK < match.due_at < due_at):
        match.due_at = due_at
    if hand_over:
        match.handed_at = played.now
        enqueue_on_commit("games.play_house", match.id, match.seq, queue="bulk" if match.unattended else "house")
    if played.changed:
        match.revision += 1
        if abs(played.moment - match.changed_at) > SLACK:
            match.changed_at = played.moment
        match.movable = 0
        if match.referee:
            match.state = match.referee.save()
        if match.active:
            remote = (seat for seat, seat_state in enumerate(played.seat_states) if seat_state.remote)
            match.movable = sum(1 << seat for seat in remote if played.referee.legal(seat))
    return True


def _seats(match: Match) -> list[Seat]:
    return [
        Seat(
            match_id=match.id,
            number=seat,
            player_id=seat_state.player_id,
            version=seat_state.version,
            live=seat_state.seated and not seat_state.left and not match.over,
            rank=match.result and match.result["ranks"][seat],
            score=match.result and match.result["scores"][seat],
            created_at=match.created_at,
        )
        for seat, seat_state in enumerate(match.seat_states)
    ]


def _webhooks_to_call(played: MatchSession) -> list[int]:
    hooked = {
        seat: seat_state.player_id
        for seat, seat_state in enumerate(played.seat_states)
        if seat_state.webhook and seat_state.player_id
    }
    if not (hooked and played.entries):
        return schedule.awaits_a_call(played)
    # All hear of the deal, so that they are told of the end even if no turn comes to them.
    told = hooked if played.entries[0].kind == "start" else topics.concerned(played.match)
    return [hooked[seat] for seat in told if seat in hooked]


def _notify(changed: list[MatchSession]) -> None:
    for each in changed:
        match_cache.keep(each.match, each.entries)
    notifications.notify({topic for each in changed for topic in topics.news_of(each.match)})
    for each in changed:
        for incident in each.incidents:
            if incident.kind == Incident.Kind.FORFEIT:
                presence.gone(incident.player_id)
    if ended := [each.match for each in changed if each.just_ended]:
        signals.ended.send(Match, matches=ended)
