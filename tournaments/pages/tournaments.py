"""The pages of a tournament: following it, and organising it."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from common.errors import NotFound
from common.pages.forms import Form, flashing_problems
from games.selectors import newest as newest_matches
from players.models import Player
from players.pages.idempotency import create_once
from players.pages.visitors import member, members_only, viewer
from tournaments import forecast
from tournaments.forms.terms import ForecastForm
from tournaments.forms.tournament import TournamentForm, final_of, regrade_of
from tournaments.models import Tournament
from tournaments.selectors import access, lists
from tournaments.selectors.waiting import waiting_for
from tournaments.services import freezing, tournaments

from . import entering, results, rounds

PAGE = 20


class VersionDuelForm(Form):
    bot = forms.RegexField(r"^[^/@]+$", max_length=100, widget=forms.HiddenInput)
    first = forms.IntegerField(label="Is version", min_value=1, max_value=10**8)
    second = forms.IntegerField(label="stronger than", min_value=1, max_value=10**8)
    game = forms.CharField(label="at", max_length=32)


def index(request: HttpRequest) -> HttpResponse:
    status, person = request.GET.get("status", ""), member(request)
    wanted = {"status": status} if status in Tournament.Status.values else {}
    found, cursor = lists.newest_tournaments(viewer(request), PAGE, request.GET.get("cursor"), **wanted)
    own_tournaments, own_schedules = lists.own_competitions(person, PAGE) if person else ([], [])
    context = {
        "tournaments": found,
        "cursor": cursor,
        "schedules": [each for each in lists.next_schedules(viewer(request), PAGE) if each not in own_schedules],
        "own": [*own_tournaments, *own_schedules],
        "statuses": Tournament.Status.choices,
    }
    return render(request, "tournaments/index.html", context | wanted)


def show(request: HttpRequest, id: str) -> HttpResponse:
    person = viewer(request)
    try:
        tournament = access.tournament(id, person)
    except NotFound:
        return entering.ask_for_code(request, "tournament", id)
    qualifier, schedule = tournament.qualify_from, tournament.schedule
    finals = access.visible_tournaments(person).filter(qualify_from=tournament).defer(*Tournament.BULKY)
    context = entering.context_of(request, tournament) | {
        "qualifier": qualifier if qualifier and access.can_see(person, qualifier) else None,
        "schedule": schedule if schedule and access.can_see(person, schedule) else None,
        "finals": finals.exclude(status=Tournament.Status.CANCELLED).order_by("created_at"),
        "seed": access.seed_shown_to(person, tournament),
        "sealed": access.is_sealed_from(person, tournament),
    }
    if context["manages"]:
        context["forecast"] = forecast.while_open(tournament)
        context["waiting"] = waiting_for(tournament) if tournament.running else []
    if tournament.admits_late_entries:
        context["last_extension"] = freezing.last_extension(tournament)
    if tournament.open:
        context["start_is_due"] = freezing.is_past(tournament.starts_at)
        context["start"] = context["manages"] and tournaments.start_confirmation(person, tournament)
    if context["manages"] and not tournament.over:
        context["cancelling"] = tournaments.cancel_confirmation(tournament)
    if tournament.started_at:
        context |= results.context_of(tournament) | {
            "matches": newest_matches(8, viewer=person, tournament=tournament.pk)[0],
            "round": rounds.shown(tournament, request.GET.get("round", "")),
        }
    return render(request, "tournaments/tournament.html", context)


@members_only
def create(request: HttpRequest, person: Player) -> HttpResponse:
    qualifier_id = request.GET.get("final-of", "").replace("\0", "")
    qualifier = access.organised_tournaments(person).filter(pk=qualifier_id).first()
    like = regrade_of if "regrade" in request.GET and qualifier and qualifier.is_gauntlet else final_of
    form = TournamentForm.of(request, organiser=person, initial=qualifier and like(qualifier))
    if form.is_valid():
        with form.showing_problems():
            made = create_once(request, person, lambda: tournaments.create(person, **form.arguments()).pk)
            return redirect("tournament", made)
    return render(request, "tournaments/form.html", {"form": form, "title": "New tournament"})


@require_POST
@members_only
def forecast_in_words(request: HttpRequest, person: Player) -> HttpResponse:
    """For the form of a tournament or a schedule, as it is being filled in."""
    return HttpResponse(ForecastForm(request.POST, organiser=person).words(), content_type="text/plain; charset=utf-8")


@require_POST
@members_only
def duel_versions(request: HttpRequest, person: Player) -> HttpResponse:
    """The button on a bot's page that has two of its versions play a duel."""
    form = VersionDuelForm.of(request)
    if not form.is_valid():
        messages.error(request, "Choose a game and two versions.")
        return redirect("bots")
    with flashing_problems(request):
        made = create_once(request, person, lambda: tournaments.duel_versions(person, **form.cleaned_data).pk)
        return redirect("tournament", made)
    return redirect("bot", form.cleaned_data["bot"])


@members_only
def edit(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    tournament = access.check_manages(person, access.tournament(id, person))
    if not tournament.open and request.method != "POST":
        messages.error(request, f"This tournament is {tournament.status}, so its terms can't be changed.")
        return redirect("tournament", tournament.pk)
    form = TournamentForm.of(request, organiser=tournament.creator or person, editing=tournament)
    if form.is_valid():
        with form.showing_problems():
            tournaments.change(person, id, **form.arguments())
            messages.success(request, "The terms are saved.")
            return redirect("tournament", tournament.pk)
    return render(request, "tournaments/form.html", {"form": form, "title": f"Edit {tournament.name}"})


@require_POST
@members_only
def start(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    with flashing_problems(request):
        tournaments.start(person, id, request.POST.get("confirmed", ""))
    return redirect("tournament", id)


@require_POST
@members_only
def cancel(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    with flashing_problems(request):
        tournaments.cancel(person, id, request.POST.get("confirmed", ""))
    return redirect("tournament", id)
