"""A bot that the server calls. `games.webhooks` makes the calls."""

from datetime import timedelta

from django.db.models import Q

from games import topics
from games.models import Webhook
from games.play.driver import Driver
from games.play.session import MatchSession, Task

# How long the task may wait to start before it counts as lost and is queued again.
_RETRY_MS = 2000
_WORKER_SILENCE = timedelta(seconds=1)


class WebhookDriver(Driver):
    def deadline_passed(self, session: MatchSession, seat: int) -> None:
        """The bot isn't late if the worker that calls it has died or hangs. Its clock waits for the next call."""
        state = session.seat_states[seat]
        lost = Q(busy_until__lte=session.moment) | Q(alive_at__lt=session.moment - _WORKER_SILENCE)
        if Webhook.objects.filter(lost, pk=state.player_id, busy_until__isnull=False).exists():
            state.since, session.changed = None, True

    def send_news(self, session: MatchSession, seat: int) -> int | None:
        state, entries = session.seat_states[seat], session.entries
        awaits_call = state.due and state.since is None
        # The deal is sent to every seat, so that a bot is told of the end even if no turn comes to it.
        has_news = bool(entries) and (entries[0].kind == "start" or seat in topics.seats_with_news(session.match))
        if state.player_id and (awaits_call or has_news):
            session.tasks.append(Task("games.call_webhook", (state.player_id,)))
        return session.now + _RETRY_MS if awaits_call else None
