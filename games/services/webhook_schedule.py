"""Asking for calls to a bot's webhook. The Webhook row says when one is due, so a lost task only delays it."""

from datetime import datetime, timedelta

from django.utils import timezone

from common import limits
from common.claims import claim
from common.enqueue import enqueue_on_commit
from games.models import Webhook
from players.models import Player

LONGEST_CALL = timedelta(seconds=limits.WEBHOOK_SECONDS + 3)
# How long the task may wait to start before it counts as lost and is queued again.
_RETRY_TASK_AFTER = timedelta(seconds=5)
_SWEEP_MOST = 1000
PING_EVERY = timedelta(seconds=60)
_FIRST_RETRY_SECONDS = 0.25
_LONGEST_SECONDS = 300
_LONGEST_SECONDS_WITH_TURNS = 4  # the bot's clock is running


def start_or_stop(player: Player) -> None:
    """Call a bot now and from now on if it has a webhook and is active. Otherwise stop calling it."""
    if player.webhook_url and player.is_active:
        Webhook.objects.update_or_create(player=player, defaults={"failures": 0})
        ping(player.pk)
    else:
        Webhook.objects.filter(player=player).delete()


def ping(player_id: int) -> None:
    """Call soon even with no turns. A good answer makes the bot online; see `last_called_at` and `last_error`."""
    Webhook.objects.filter(player=player_id).update(due_at=timezone.now() + _RETRY_TASK_AFTER)
    enqueue_on_commit("games.call_webhook", player_id, True)


def schedule_call_since(player_id: int, since: datetime) -> bool:
    """Whether no call to the bot has been made since then. If so, one is asked for."""
    hook = Webhook.objects.filter(player=player_id).exclude(last_called_at__gte=since).only("due_at").first()
    if hook and hook.due_at > timezone.now() + LONGEST_CALL:
        ping(player_id)
    return hook is not None


def sweep() -> None:
    due = Webhook.objects.filter(due_at__lte=timezone.now())[:_SWEEP_MOST]
    for player_id in claim(due, due_at=timezone.now() + _RETRY_TASK_AFTER):
        enqueue_on_commit("games.call_webhook", player_id, True)


def delay(failures_in_a_row: int, *, has_turns: bool) -> timedelta:
    """Until the next call: a retry that backs off after a failure, or else a routine ping."""
    if not failures_in_a_row:
        return PING_EVERY
    seconds = _FIRST_RETRY_SECONDS * 2 ** min(failures_in_a_row - 1, 20)
    return timedelta(seconds=min(seconds, _LONGEST_SECONDS_WITH_TURNS if has_turns else _LONGEST_SECONDS))
