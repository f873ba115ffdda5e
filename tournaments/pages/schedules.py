"""The pages of a schedule: its season and runs, and organising it."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.errors import NotFound
from common.pages.forms import flashing_problems
from players.models import Player
from players.pages.idempotency import create_once
from players.pages.visitors import members_only, viewer
from tournaments import forecast, slots
from tournaments.forms.schedule import ScheduleForm
from tournaments.selectors import access, lists, standings
from tournaments.services import schedules

from . import entering
from .tournaments import PAGE


def show(request: HttpRequest, id: str) -> HttpResponse:
    try:
        schedule = access.schedule(id, viewer(request))
    except NotFound:
        return entering.ask_for_code(request, "schedule", id)
    runs, cursor = lists.newest_tournaments(viewer(request), PAGE, request.GET.get("cursor"), schedule=schedule)
    context = {
        "competitions": runs,
        "cursor": cursor,
        "season": [(standing, None) for standing in standings.season(schedule)],
        "forecast": schedule.game_installed
        and access.manages(viewer(request), schedule)
        and forecast.of(schedule, schedule.entries.count()),
        "when": slots.describe(schedule.cron),
    }
    return render(request, "tournaments/schedule.html", entering.context_of(request, schedule) | context)


@members_only
def create(request: HttpRequest, person: Player) -> HttpResponse:
    form = ScheduleForm.of(request, organiser=person)
    if form.is_valid():
        with form.showing_problems():
            made = create_once(request, person, lambda: schedules.create(person, **form.arguments()).pk)
            return redirect("schedule", made)
    return render(request, "tournaments/form.html", {"form": form, "title": "New schedule"})


@members_only
def edit(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    schedule = access.check_manages(person, access.schedule(id, person))
    form = ScheduleForm.of(request, organiser=person, editing=schedule)
    if form.is_valid():
        with form.showing_problems():
            schedules.change(person, id, **form.arguments())
            messages.success(request, "The schedule is saved. Changes hold from the next run on.")
            return redirect("schedule", schedule.pk)
    return render(request, "tournaments/form.html", {"form": form, "title": f"Edit {schedule.name}"})


@require_POST
@members_only
def set_paused(request: HttpRequest, person: Player, id: str, paused: bool) -> HttpResponse:
    with flashing_problems(request):
        (schedules.pause if paused else schedules.resume)(person, id)
    return redirect("schedule", id)


@require_POST
@members_only
def run_now(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    with flashing_problems(request):
        return redirect("tournament", create_once(request, person, lambda: schedules.run_now(person, id).pk))
    return redirect("schedule", id)


@require_POST
@members_only
def delete(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    with flashing_problems(request):
        schedules.delete(person, id)
        messages.success(request, "The schedule is deleted. Its tournaments stay.")
    return redirect("tournaments")
