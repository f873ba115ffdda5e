"""Tournaments and schedules: following them, entering them and running them."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.api.paging import stretch
from common.pages.forms import flashing_problems
from games.pages import lists
from players.models import Player
from players.pages.visitors import member, members_only
from tournaments import selectors
from tournaments.models import Schedule, Tournament
from tournaments.services import entries, tournaments

from . import results
from .forms import NewTournament

PAGE = 20
_NEWEST = ["-created_at", "-id"]


def newest(limit: int, cursor: str | None = None, **wanted: Any) -> tuple[list[Tournament], str | None]:
    return stretch(Tournament.objects.filter(**wanted).defer(*Tournament.BULKY), _NEWEST, cursor, limit)


def coming(limit: int) -> list[Schedule]:
    return list(Schedule.objects.order_by(F("next_at").asc(nulls_last=True), "id")[:limit])


def index(request: HttpRequest) -> HttpResponse:
    status = request.GET.get("status", "")
    wanted = {"status": status} if status in Tournament.Status.values else {}
    found, cursor = newest(PAGE, request.GET.get("cursor"), **wanted)
    context = {"tournaments": found, "cursor": cursor, "schedules": coming(PAGE), "statuses": Tournament.Status.choices}
    return render(request, "tournaments/index.html", context | wanted)


def tournament(request: HttpRequest, id: str) -> HttpResponse:
    event = selectors.tournament(id)
    field = [entry.player for entry in selectors.field(event, with_records=False) if not entry.withdrawn]
    context = _entry_desk(request, event, field) | {"matches": lists.newest(8, tournament=event.pk)[0]}
    return render(request, "tournaments/tournament.html", context | (results.of(event) if event.started_at else {}))


def schedule(request: HttpRequest, id: str) -> HttpResponse:
    event = selectors.schedule(id)
    field = [entry.player for entry in event.entries.select_related("player").order_by("id")]
    runs, cursor = newest(PAGE, request.GET.get("cursor"), schedule=event)
    context = _entry_desk(request, event, field) | {"tournaments": runs, "cursor": cursor}
    return render(request, "tournaments/schedule.html", context)


def _entry_desk(request: HttpRequest, event: Tournament | Schedule, field: list[Player]) -> dict[str, Any]:
    person = member(request)
    own = list(person.bots.filter(is_active=True).order_by("handle")) if person else []
    return {
        "event": event,
        "field": field,
        "manages": selectors.manages(person, event),
        "own_entered": [bot for bot in own if bot in field],
        "own_others": [bot for bot in own if bot not in field],
    }


@members_only
def create(request: HttpRequest, person: Player) -> HttpResponse:
    form = NewTournament.of(request, organiser=person)
    if form.is_valid():
        with form.showing_problems():
            return redirect("tournament", tournaments.create(person, **form.cleaned_data).pk)
    return render(request, "tournaments/new.html", {"form": form})


@require_POST
@members_only
def run(request: HttpRequest, person: Player, id: str, start: bool) -> HttpResponse:
    with flashing_problems(request):
        (tournaments.start if start else tournaments.cancel)(person, id)
    return redirect("tournament", id)


@require_POST
@members_only
def enter(request: HttpRequest, person: Player, id: str, page: str) -> HttpResponse:
    service = entries.enter if page == "tournament" else entries.enter_schedule
    with flashing_problems(request):
        entry = service(person, id, _typed(request, "bot"), _typed(request, "entry_code"))
        messages.success(request, f"{entry.player.name} is entered. Keep it online when play starts.")
    return redirect(page, id)


@require_POST
@members_only
def withdraw(request: HttpRequest, person: Player, id: str, page: str) -> HttpResponse:
    service = entries.withdraw if page == "tournament" else entries.withdraw_from_schedule
    with flashing_problems(request):
        service(person, id, _typed(request, "bot"))
        messages.success(request, "The bot is withdrawn.")
    return redirect(page, id)


def _typed(request: HttpRequest, name: str) -> str:
    """PostgreSQL refuses to look up text with a NUL in it."""
    return request.POST.get(name, "").replace("\0", "")
