from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from common.times import now_ms
from games.services import webhook_schedule
from players import selectors as players
from players.models import Player
from players.pages.visitors import members_only


@require_POST
@members_only
def ping(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = players.own_bot(person, name)
    if bot.webhook_url:
        pressed = now_ms()
        webhook_schedule.start_or_stop(bot)
        return redirect(f"{reverse('bot', args=[bot.name])}?tested={pressed}#connection")
    messages.error(request, f"{bot.name} has no webhook address to call.")
    return redirect("bot", bot.name)
