"""The pages on which anyone follows tournaments and schedules."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from common.errors import NotFound
from games.selectors import newest as newest_matches
from players.pages.visitors import member, viewer
from tournaments import forecast
from tournaments.models import Competition, Schedule, Tournament
from tournaments.selectors import access, lists, standings
from tournaments.selectors.waiting import waiting_for
from tournaments.services import freezing, tournaments

from . import entering, results, rounds

PAGE = 20


def index(request: HttpRequest) -> HttpResponse:
    status, person = request.GET.get("status", ""), member(request)
    wanted = {"status": status} if status in Tournament.Status.values else {}
    found, cursor = lists.newest_tournaments(viewer(request), PAGE, request.GET.get("cursor"), **wanted)
    own: list[Competition] = []
    if person:
        own += lists.own(Tournament, person).filter(status__in=Tournament.LIVE).order_by("-created_at")[:PAGE]
        own += lists.own(Schedule, person).order_by("name")[:PAGE]
    context = {
        "tournaments": found,
        "cursor": cursor,
        "schedules": [each for each in lists.next_schedules(viewer(request), PAGE) if each not in own],
        "own": own,
        "statuses": Tournament.Status.choices,
    }
    return render(request, "tournaments/index.html", context | wanted)


def show(request: HttpRequest, id: str, model: type[Competition]) -> HttpResponse:
    try:
        found = access.find(model, id, viewer(request))
    except NotFound:
        return entering.ask_for_code(request, model.kind, id)
    return _schedule(request, found) if isinstance(found, Schedule) else _tournament(request, found)


def _schedule(request: HttpRequest, schedule: Schedule) -> HttpResponse:
    runs, cursor = lists.newest_tournaments(viewer(request), PAGE, request.GET.get("cursor"), schedule=schedule)
    season = [(standing, None) for standing in standings.season(schedule)]
    context = entering.context_of(request, schedule) | {"competitions": runs, "cursor": cursor, "season": season}
    if context["manages"] and schedule.game_installed:
        context["forecast"] = forecast.of(schedule, len(context["entries"]))
    return render(request, "tournaments/schedule.html", context)


def _tournament(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    person = viewer(request)
    qualifier, schedule = tournament.qualify_from, tournament.schedule
    finals = access.visible(Tournament, person).filter(qualify_from=tournament).defer(*Tournament.BULKY)
    context = entering.context_of(request, tournament) | {
        "qualifier": qualifier if qualifier and access.can_see(person, qualifier) else None,
        "schedule": schedule if schedule and access.can_see(person, schedule) else None,
        "finals": finals.exclude(status=Tournament.Status.CANCELLED).order_by("created_at"),
        "seed": access.seed_shown_to(person, tournament),
        "sealed": access.is_sealed_from(person, tournament),
    }
    if context["manages"]:
        context["forecast"] = forecast.while_open(tournament)
        awaited = waiting_for(tournament) if tournament.running else []
        context["waiting"] = [(each, forecast.duration_in_words(each.seconds_left)) for each in awaited]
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
