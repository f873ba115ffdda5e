"""The one way to change a match: lock it, apply its timeouts, change it, save it, and notify after the commit."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial

from django.db import transaction

from common.enqueue import enqueue_on_commit
from common.grouping.pauses import pause_until_others_finish
from common.times import now_ms, to_datetime
from common.uptime import Uptime
from common.waiting import notifications
from games import access, topics
from games.models import Incident, Match
from games.play import bot_turns, due_times, timeouts
from games.play.session import MatchSession
from games.storage import logs, matches, notes, recent
from games.workflows import workflows
from players.services import presence

# PostgreSQL updates a row far more cheaply if no indexed column changes. So in quick play `changed_at` may lag by this
# much, and `due_at` stays at an earlier time that is still this far off. Looking at a match too soon does no harm.
SLACK = timedelta(seconds=2)

announced: deque[tuple[str, int]] = deque(maxlen=2000)
"""The ids and revisions that this process last told its waiters of, so that its poll does not wake them again."""


@contextmanager
def lock(match_ids: Collection[str], uptime: Uptime, *, wait: bool = True) -> Iterator[dict[str, MatchSession]]:
    """Lock those of the matches that exist, with their clocks brought up to date. An exception saves nothing.

    Without `wait`, a match that is locked already is left out.
    """
    if wait:
        pause_until_others_finish()
    with transaction.atomic():
        found, now = matches.lock(match_ids, wait=wait), now_ms()
        locked = {match.id: MatchSession(match, uptime, now) for match in found}
        for session in locked.values():
            if not (session.match.installed or session.match.over):
                session.void(Match.VoidReason.FAULT, "house")
            timeouts.apply(session)
        yield locked
        for session in locked.values():
            if session.server_seats:
                bot_turns.play_instant_moves(session)
        save(list(locked.values()))


@contextmanager
def lock_one(match_id: str, uptime: Uptime) -> Iterator[MatchSession]:
    with lock([match_id], uptime) as locked:
        if match_id not in locked:
            raise access.missing(match_id)
        yield locked[match_id]


@transaction.atomic
def save_unless_changed(session: MatchSession) -> bool:
    """Save moves that were made without the lock, unless the match has been saved since it was read."""
    unchanged = matches.lock_if_unchanged(session.match)
    if unchanged:
        save([session])
    return unchanged


def save(sessions: Sequence[MatchSession]) -> None:
    """Write new matches, and locked ones that changed. Call it inside a transaction."""
    saved = [each for each in sessions if _update_columns(each)]
    matches.write_moves([each.match for each in saved if not each.seats_changed])
    matches.write_whole([each.match for each in saved if each.seats_changed])
    logs.append((each.match, each.entries) for each in saved)
    notes.append((each.match, each.notes) for each in saved)
    if incidents := [incident for each in sessions for incident in each.incidents]:
        Incident.objects.bulk_create(incidents)
    for task in dict.fromkeys(task for each in saved for task in each.tasks):
        enqueue_on_commit(task.name, *task.args, queue=task.queue)
    transaction.on_commit(partial(_notify, [each for each in saved if each.changed]), robust=True)


def _update_columns(session: MatchSession) -> bool:
    """Bring the match's derived columns up to date. False if there is nothing to save."""
    match = session.match
    if session.changed:
        match.revision += 1
        if abs(session.moment - match.changed_at) > SLACK:
            match.changed_at = session.moment
        if match.referee:
            match.state = match.referee.save()
        vars(match).pop("legal", None)
        match.movable = match.find_movable()
    due_ms = due_times.schedule(session)
    due_at = None if due_ms is None else to_datetime(due_ms)
    if not session.changed and due_at == match.due_at:
        return False
    if not (session.changed and due_at and match.due_at and session.moment + SLACK < match.due_at < due_at):
        match.due_at = due_at
    return True


def _notify(changed: list[MatchSession]) -> None:
    for each in changed:
        # Workers write to the row of a match with one of the server's bots without a new revision.
        if each.match.active and not (each.seats_changed or each.server_seats):
            recent.keep(each.match, each.entries)
    announced.extend((each.match.id, each.match.revision) for each in changed)
    notifications.notify({topic for each in changed for topic in topics.news_of(each.match)})
    for each in changed:
        for incident in each.incidents:
            if incident.kind == Incident.Kind.FORFEIT:
                presence.gone(incident.player_id)
    if ended := [each.match for each in changed if each.just_ended]:
        workflows.matches_ended(ended)
