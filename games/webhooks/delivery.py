"""Sending a webhook bot its turns, and playing its answers."""

from contextlib import suppress
from functools import partial

import orjson
from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from common import uptime
from common.api.json import read_object
from common.enqueue import enqueue_on_commit
from common.errors import Illegal, Invalid, Problem
from common.times import now_ms
from games.api.batch import read_moves
from games.models import Incident, Webhook
from games.realtime import inbox
from games.realtime.inbox import Inbox
from games.services import moves, sessions
from games.services.webhook_schedule import LONGEST_CALL, PING_EVERY, delay
from players.services import presence

from . import lease
from .call import CallFailed, call

_CALLS_A_TASK = 50
_TURNS_A_CALL = 100
_NEAR_DEADLINE_MS = 1500
_FAILURES_TO_DROP_ENDINGS = 20  # after this many in a row, a bot is no longer told of matches that have ended


def deliver(player_id: int, even_if_empty: bool) -> None:
    for _ in range(_CALLS_A_TASK):
        hook, interrupted = lease.acquire(player_id)
        if hook is None or not _exchange(hook, even_if_empty, interrupted):
            return
        even_if_empty = False
    enqueue_on_commit("games.call_webhook", player_id)


def _exchange(hook: Webhook, even_if_empty: bool, interrupted: bool) -> bool:
    """Make one call, if there is reason to. True if there may be more to tell at once."""
    bot = hook.player
    hook.seen = dict.fromkeys(lease.live_match_ids(bot.pk), 0) | hook.seen
    news = inbox.read(bot, hook.seen, _TURNS_A_CALL, uptime.in_worker())
    if not (news or even_if_empty):
        return lease.release(hook)
    _start_clocks(news, restart=interrupted)
    body = orjson.dumps(news.reply(hook.results))
    _give_back_connection()
    try:
        answer = call(bot.webhook_url, bot.webhook_secret, body, partial(_while_waiting, hook, news))
        error = _play_answer(hook, news, answer)
    except CallFailed as failure:
        error = str(failure)
        presence.gone(bot.pk)
    _record_outcome(hook, news, error)
    return lease.release(hook) or (bool(news) and not error)


def _while_waiting(hook: Webhook, news: Inbox) -> None:
    deadlines = (
        state.deadline(match.clock, news.uptime.downtime) for match in news.turns for state in match.seat_states
    )
    if any(at < now_ms() + _NEAR_DEADLINE_MS for at in filter(None, deadlines)):
        with suppress(DatabaseError):  # the clocks then stand still anyway
            lease.show_alive(hook)
        _give_back_connection()


def _give_back_connection() -> None:
    """A slow bot must not keep a connection from the others."""
    if not connection.in_atomic_block:
        connection.close()


def _start_clocks(news: Inbox, *, restart: bool) -> None:
    """A webhook's clock starts with the first call, and again if we lost that call."""
    with sessions.lock([match.id for match in news.turns], news.uptime) as locked:
        for session in locked.values():
            for seat, seat_state in enumerate(session.seat_states):
                if seat_state.player_id == news.player.pk and seat_state.due and (restart or seat_state.since is None):
                    session.start_clock(seat)
    latest = [locked[match.id].match for match in news.turns]
    news.turns = [match for match in latest if match.movable >> (match.seat_of(news.player) or 0) & 1]


def _play_answer(hook: Webhook, news: Inbox, answer: bytes) -> str:
    """What was wrong with the answer, if anything."""
    bot = news.player
    try:
        given = read_object(answer)
        if given and "moves" not in given:
            raise Invalid({"moves": "It is missing. With no move to make, send an empty list."})
        batch = read_moves(given.get("moves") or [])
    except Problem as problem:
        raise CallFailed(f'Its answer is not {{"moves": […]}}. {problem.detail[:300]}') from None
    if not news.turns or batch:
        presence.heard_from(bot, PING_EVERY + LONGEST_CALL)
    played = moves.play(bot, batch, uptime.in_worker())
    hook.results = inbox.results(batch, played.problems)
    unanswered = []
    for match in news.turns:
        seat, after = match.seat_of(bot) or 0, played.matches.get(match.id, match)
        if after.seq == match.seq and match.seat_states[seat].due:
            unanswered.append(match.id)
        else:
            hook.seen[match.id] = match.seq
    _forget_ended(hook, news)
    refused = {move.match: problem for move, problem in zip(batch, played.problems, strict=True) if problem}
    if not unanswered:
        return "It sent a move, though the call had no turn in it." if refused and not news else ""
    # The owner may read this while the match runs, so it never names an action.
    if refusal := next((refused[match_id] for match_id in unanswered if match_id in refused), None):
        why = "Its action is not one of `you.legal`." if isinstance(refusal, Illegal) else str(refusal.detail)
    else:
        why = "Its moves were for other matches." if batch else "Its answer had no move."
    return f"It gave no legal move in {', '.join(unanswered[:10])}, where one is due. {why}"


def _forget_ended(hook: Webhook, news: Inbox) -> None:
    for match in news.ended:
        hook.seen.pop(match.id, None)


def _record_outcome(hook: Webhook, news: Inbox, error: str) -> None:
    """Note how the call went, and set the time of the next."""
    if error and error != hook.last_error:
        about = news.turns[0] if news.turns else None
        cause = error.rpartition("where one is due.")[2][:200]  # without the ids of matches
        Incident.objects.create(player=news.player, match=about, kind=Incident.Kind.WEBHOOK, detail=error, cause=cause)
    hook.last_called_at, hook.last_error = timezone.now(), error
    hook.failures = hook.failures + 1 if error else 0
    hook.due_at = hook.last_called_at + delay(hook.failures, has_turns=bool(news.turns))
    if hook.failures >= _FAILURES_TO_DROP_ENDINGS:
        _forget_ended(hook, news)
