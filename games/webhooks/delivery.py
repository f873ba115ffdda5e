"""Telling a webhook bot its turns and playing its answers. The Webhook row says what is due; tasks only nudge."""

from datetime import datetime, timedelta

import orjson
from django.db import connection, transaction
from django.utils import timezone

from common import limits, uptime
from common.api.json import read_object
from common.enqueue import enqueue_on_commit
from common.errors import Problem
from games.api.batch import read_moves
from games.models import Incident, Seat, Webhook
from games.realtime import inbox
from games.realtime.inbox import Inbox
from games.services import maintenance, moves, sessions
from players.models import Player
from players.services import presence

from .call import CallFailed, call

PING_EVERY = timedelta(seconds=60)
_LEASE = timedelta(seconds=limits.WEBHOOK_SECONDS + 3)
_TASK_PATIENCE = timedelta(seconds=5)
_CALLS_A_TASK = 50
_TURNS_A_CALL = 100
_LONGEST_RETRY_WITH_TURNS = 4
_LONGEST_RETRY = 300
_FAILURES_TO_DROP_ENDINGS = 20


def follow(player: Player) -> None:
    """Start or stop calling a bot, as its address and standing say."""
    if player.webhook_url and player.is_active:
        Webhook.objects.update_or_create(player=player, defaults={"failures": 0})
        ping(player.pk)
    else:
        Webhook.objects.filter(player=player).delete()


def ping(player_id: int) -> None:
    """Call soon even with no turns. A good answer makes the bot online; see `last_called_at` and `last_error`."""
    Webhook.objects.filter(player=player_id).update(due_at=timezone.now() + _TASK_PATIENCE)
    enqueue_on_commit("games.call_webhook", player_id, True)


def owe_a_call(player_id: int, since: datetime) -> bool:
    """Whether no call to the bot has been made since then. If so, one is asked for."""
    hook = Webhook.objects.filter(player=player_id).exclude(last_called_at__gte=since).only("due_at").first()
    if hook and hook.due_at > timezone.now() + _LEASE:
        ping(player_id)
    return hook is not None


def sweep() -> None:
    for player_id in Webhook.objects.filter(due_at__lte=timezone.now()).values_list("player", flat=True)[:1000]:
        ping(player_id)


def deliver(player_id: int, even_if_empty: bool) -> None:
    for _ in range(_CALLS_A_TASK):
        hook, interrupted = _claim(player_id)
        if hook is None or not _exchange(hook, even_if_empty, interrupted):
            return
        even_if_empty = False
    enqueue_on_commit("games.call_webhook", player_id)


def _playing(player_id: int) -> list[str]:
    return list(Seat.objects.filter(player=player_id, live=True).values_list("match", flat=True))


@transaction.atomic
def _claim(player_id: int) -> tuple[Webhook | None, bool]:
    """The right to call, and whether the last call was cut short by the death of its worker."""
    hook = Webhook.objects.select_for_update().filter(player=player_id).first()
    if hook is None:
        return None, False
    now, interrupted = timezone.now(), hook.busy_until is not None
    row = Webhook.objects.filter(player=player_id)
    if hook.busy_until and hook.busy_until > now:
        row.update(again=True, due_at=hook.busy_until)
        return None, False
    if interrupted:  # while the old lease still shows why the bot's clocks have run on
        maintenance.advance(_playing(player_id), uptime.in_worker())
    row.update(again=False, busy_until=now + _LEASE, due_at=now + _LEASE)
    return hook, interrupted


@transaction.atomic
def _release(hook: Webhook) -> bool:
    """Whether news came meanwhile."""
    row = Webhook.objects.select_for_update().filter(player=hook.player_id)
    again = row.values_list("again", flat=True).first()
    kept = ("seen", "results", "due_at", "failures", "last_called_at", "last_error")
    row.update(busy_until=None, **{name: getattr(hook, name) for name in kept})
    return bool(again)


def _exchange(hook: Webhook, even_if_empty: bool, interrupted: bool) -> bool:
    """Make one call, if there is reason to. True if there may be more to tell at once."""
    bot = hook.player
    hook.seen = dict.fromkeys(_playing(bot.pk), 0) | hook.seen
    news = inbox.read(bot, hook.seen, _TURNS_A_CALL, uptime.in_worker())
    if not (news or even_if_empty):
        return _release(hook)
    _start_clocks(news, restart=interrupted)
    body = orjson.dumps(news.reply(hook.results))
    if not connection.in_atomic_block:
        connection.close()  # a slow bot must not keep a connection from the others
    try:
        answer = call(bot.webhook_url, bot.webhook_secret, body)
        error = _play_answer(hook, news, answer)
    except CallFailed as failure:
        error = str(failure)
        presence.gone(bot.pk)
    _note(hook, news, error)
    return _release(hook) or (bool(news) and not error)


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
        batch = read_moves(read_object(answer).get("moves") or [])
    except Problem as problem:
        raise CallFailed(f'Its answer is not {{"moves": […]}}. {problem.detail[:300]}') from None
    if not news.turns or batch:
        presence.heard_from(bot, PING_EVERY + _LEASE)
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
    return f"It gave no legal move in {', '.join(unanswered[:10])}, where one is due." if unanswered else ""


def _forget_ended(hook: Webhook, news: Inbox) -> None:
    for match in news.ended:
        hook.seen.pop(match.id, None)


def _note(hook: Webhook, news: Inbox, error: str) -> None:
    """Record how the call went, and set the time of the next."""
    hook.last_called_at, repeated, hook.last_error = timezone.now(), error == hook.last_error, error
    hook.failures = hook.failures + 1 if error else 0
    pause = PING_EVERY
    if error:
        longest = _LONGEST_RETRY_WITH_TURNS if news.turns else _LONGEST_RETRY
        pause = timedelta(seconds=min(longest, 2 ** min(hook.failures, 20) / 8))
        if hook.failures >= _FAILURES_TO_DROP_ENDINGS:
            _forget_ended(hook, news)
        if not repeated:
            about = news.turns[0] if news.turns else None
            Incident.objects.create(player=news.player, match=about, kind=Incident.Kind.WEBHOOK, detail=error)
    hook.due_at = hook.last_called_at + pause
