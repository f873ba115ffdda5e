from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from games.services import webhook_schedule
from players import selectors as players
from players.models import Player
from players.pages.visitors import members_only


@require_POST
@members_only
def ping(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = players.own_bot(person, name)
    if bot.webhook_url:
        webhook_schedule.start_or_stop(bot)
        messages.success(request, "A test call is on its way. Its outcome will show under Connection.")
    else:
        messages.error(request, f"{bot.name} has no webhook address to call.")
    return redirect("bot", bot.name)
