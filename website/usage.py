"""The admin's page of who uses the most CPU time and storage."""

from collections import Counter, defaultdict
from datetime import timedelta

from django.contrib import admin
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from common.admin import display
from games.models import NoteBatch, Seat
from hosting.models import Version
from players.models import Player

_DAYS, _TOP = 7, 20


def page(request: HttpRequest) -> HttpResponse:
    seats = Seat.objects.filter(cpu_ms__gt=0, created_at__gt=timezone.now() - timedelta(days=_DAYS))
    totals = {
        "cpu": seats.values_list("player", "player__owner").annotate(Sum("cpu_ms")),
        "code": Version.objects.filter(size__gt=0).values_list("bot", "bot__owner").annotate(Sum("size")),
        "notes": NoteBatch.objects.exclude(player=None).values_list("player", "player__owner").annotate(Sum("size")),
    }
    owners, bots = defaultdict[int, Counter[str]](Counter), defaultdict[int, Counter[str]](Counter)
    for what, rows in totals.items():
        for player, owner, amount in rows:
            owners[owner or player][what] += amount
            if owner:
                bots[player][what] += amount
    panels = {"By owner": _table("Owner", owners), "By bot": _table("Bot", bots)}
    context = admin.site.each_context(request) | {"title": "CPU and storage", "panels": panels}
    return render(request, "admin/cardhall/record.html", context)


def _table(heading: str, used: dict[int, Counter[str]]) -> str:
    """Those with the most CPU time, and then any others among those that store the most."""
    by_cpu = sorted((pk for pk in used if used[pk]["cpu"]), key=lambda pk: -used[pk]["cpu"])
    by_bytes = sorted(used, key=lambda pk: -used[pk]["code"] - used[pk]["notes"])
    shown = dict.fromkeys(by_cpu[:_TOP] + by_bytes[:_TOP])
    players = Player.objects.only("name").in_bulk(shown)
    rows = [
        [
            display.link(Player, pk, players[pk]),
            f"{used[pk]['cpu'] / 1000:,.1f}",
            *(filesizeformat(used[pk][what]) for what in ("code", "notes")),
        ]
        for pk in shown
    ]
    return display.table([heading, f"CPU seconds in {_DAYS} days", "Code", "Notes"], rows)
