"""What a bot's owner sees of it. Everyone else has its player's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.models import Webhook
from games.pages import lists
from games.selectors import conduct
from players import selectors as players
from players.pages.visitors import member
from tournaments.models import Tournament
from tournaments.pages import events


def bot(request: HttpRequest, name: str) -> HttpResponse:
    shown, person = players.get(name), member(request)
    if person is None or shown.owner_id != person.pk or shown.retired_at:
        return redirect("player", shown.name)
    entered = events.newest(events.PAGE, status__in=Tournament.LIVE, entries__player=shown, entries__withdrawn=False)[0]
    standing = [entry.schedule for entry in shown.standing_entries.select_related("schedule")]
    still_open = events.newest(events.PAGE, status=Tournament.Status.OPEN)[0]
    context = {
        "bot": shown,
        "webhook": Webhook.objects.filter(player=shown).first(),
        "conduct": conduct(shown),
        "incidents": shown.incidents.select_related("match").defer("match__state").order_by("-id")[:10],
        "matches": lists.newest(5, shown)[0],
        "tournaments": entered,
        "schedules": standing,
        "open_events": [
            *(("tournament", event) for event in still_open if event not in entered),
            *(("schedule", event) for event in events.coming(events.PAGE) if event not in standing),
        ],
    }
    return render(request, "website/bot.html", context)
