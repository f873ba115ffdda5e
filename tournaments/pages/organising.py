"""Making, changing, starting and ending tournaments and schedules."""

from collections.abc import Callable

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from common.pages.forms import Form, flashing_outcome
from players.models import Player
from players.pages.idempotency import create_once
from players.pages.visitors import members_button, members_only
from tournaments.forms.schedule import ScheduleForm
from tournaments.forms.terms import ForecastForm
from tournaments.forms.tournament import TournamentForm, final_of
from tournaments.models import Competition, Schedule, Tournament
from tournaments.selectors import access
from tournaments.services import schedules, tournaments

_FORMS: dict[str, type[TournamentForm | ScheduleForm]] = {"tournament": TournamentForm, "schedule": ScheduleForm}


class VersionDuelForm(Form):
    bot = forms.RegexField(r"^[^/@]+$", max_length=100, widget=forms.HiddenInput)
    first = forms.IntegerField(label="Is version", min_value=1, max_value=10**8)
    second = forms.IntegerField(label="stronger than", min_value=1, max_value=10**8)
    game = forms.CharField(label="at", max_length=32)


@members_only
def create(request: HttpRequest, person: Player, model: type[Competition]) -> HttpResponse:
    qualifier = access.organised_tournaments(person).filter(pk=request.GET.get("final-of")).first()
    initial = qualifier and final_of(qualifier, regrade="regrade" in request.GET)
    form = _FORMS[model.kind].of(request, organiser=person, initial=initial)
    if form.is_valid():
        with form.showing_problems():
            return redirect(model.kind, create_once(request, person, lambda: form.save(person).pk))
    return render(request, "tournaments/form.html", {"form": form, "title": f"New {model.kind}"})


@members_only
def edit(request: HttpRequest, person: Player, id: str, model: type[Competition]) -> HttpResponse:
    editing = access.check_manages(person, access.find(model, id, person))
    if isinstance(editing, Tournament) and not editing.open and request.method != "POST":
        messages.error(request, f"This tournament is {editing.status}, so its terms can't be changed.")
        return redirect("tournament", editing.pk)
    form = _FORMS[model.kind].of(request, organiser=person, editing=editing)
    if form.is_valid():
        with form.showing_problems():
            form.save(person)
            holds = " They hold from the next run on." if model is Schedule else ""
            messages.success(request, f"The terms are saved.{holds}")
            return redirect(model.kind, editing.pk)
    return render(request, "tournaments/form.html", {"form": form, "title": f"Edit {editing.name}"})


@members_button
def forecast_in_words(request: HttpRequest, person: Player) -> HttpResponse:
    """For the form of a tournament or a schedule, as it is being filled in."""
    return HttpResponse(ForecastForm(request.POST, organiser=person).words(), content_type="text/plain; charset=utf-8")


@members_button
def duel_versions(request: HttpRequest, person: Player) -> HttpResponse:
    """The button on a bot's page that has two of its versions play a duel."""
    form = VersionDuelForm.of(request)
    if not form.is_valid():
        messages.error(request, "Choose a game and two versions.")
        return redirect("bots")
    with flashing_outcome(request):
        made = create_once(request, person, lambda: tournaments.duel_versions(person, **form.cleaned_data).pk)
        return redirect("tournament", made)
    return redirect("bot", form.cleaned_data["bot"])


@members_button
def confirm(request: HttpRequest, person: Player, id: str, service: Callable[..., object]) -> HttpResponse:
    """The button of the dialog that starts a tournament, or cancels it."""
    with flashing_outcome(request):
        service(person, id, request.POST.get("confirmed", ""))
    return redirect("tournament", id)


@members_button
def set_paused(request: HttpRequest, person: Player, id: str, paused: bool) -> HttpResponse:
    with flashing_outcome(request):
        (schedules.pause if paused else schedules.resume)(person, id)
    return redirect("schedule", id)


@members_button
def run_now(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    with flashing_outcome(request):
        return redirect("tournament", create_once(request, person, lambda: schedules.run_now(person, id).pk))
    return redirect("schedule", id)


@members_button
def delete(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    with flashing_outcome(request, "The schedule is deleted. Its tournaments stay."):
        schedules.delete(person, id)
    return redirect("tournaments")
