"""One call to a bot is under way at a time. A worker holds a lease for it, which lapses if the worker dies."""

from django.db import transaction
from django.utils import timezone

from common import uptime
from games.models import Seat, Webhook
from games.services import maintenance
from games.services.webhook_schedule import LONGEST_CALL

_SAVED_ON_RELEASE = ("seen", "results", "due_at", "failures", "last_called_at", "last_error")


def live_match_ids(player_id: int) -> list[str]:
    return list(Seat.objects.filter(player=player_id, live=True).values_list("match", flat=True))


@transaction.atomic
def acquire(player_id: int) -> tuple[Webhook | None, bool]:
    """The leased row, or None; and whether the last call was cut short by the death of its worker."""
    row = Webhook.objects.filter(player=player_id)
    hook = row.select_for_update().first()
    if hook is None:
        return None, False
    now, interrupted = timezone.now(), hook.busy_until is not None
    if hook.busy_until and hook.busy_until > now:
        row.update(again=True, due_at=hook.busy_until)
        return None, False
    if interrupted:  # the lapsed lease is what spares the bot's clocks, so advance them before it is replaced
        maintenance.advance(live_match_ids(player_id), uptime.in_worker())
    hook.busy_until = now + LONGEST_CALL
    row.update(again=False, busy_until=hook.busy_until, due_at=hook.busy_until, alive_at=now)
    return hook, interrupted


def show_alive(hook: Webhook) -> None:
    """A clock runs out during a call only if this has just been called. Otherwise the call may have been lost."""
    Webhook.objects.filter(player=hook.player_id, busy_until=hook.busy_until).update(alive_at=timezone.now())


@transaction.atomic
def release(hook: Webhook) -> bool:
    """Save the call's outcome, and say whether news came meanwhile.

    A lease is known by its end time. A worker whose lease has passed to another saves nothing.
    """
    row = Webhook.objects.filter(player=hook.player_id, busy_until=hook.busy_until)
    again = row.select_for_update().values_list("again", flat=True).first()
    row.update(busy_until=None, **{name: getattr(hook, name) for name in _SAVED_ON_RELEASE})
    return bool(again)
