"""What a bot's owner sees of it. Everyone else has its player's page."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.forms import Select
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from cardhall.rules import GAMES
from common.api.paging import take_page
from common.pages.forms import flashing_outcome
from common.rates import client_address
from common.times import now_ms, to_ms
from games.models import Incident, Webhook
from games.services import reviews, webhook_schedule
from hosting.models import Version
from hosting.pages import editor, versions
from hosting.selectors import versions_of
from players import selectors as players
from players.models import Player
from players.pages.visitors import member, members_button
from tournaments.models import Tournament
from tournaments.pages.organising import VersionDuelForm
from tournaments.selectors.lists import newest_tournaments, next_schedules
from tournaments.services import freezing
from website import incidents, mistakes, turns
from website.pages.players import results

ERRORS_PAGE = 30
_COMPETITIONS, _FINISHED_SHOWN, _VERSIONS_SHOWN = 20, 10, 5


def bot(request: HttpRequest, name: str) -> HttpResponse:
    shown = players.get(name)
    if not _manages(request, shown):
        return redirect("player", shown.name)
    owner = shown.owner
    entry: dict[str, Any] = {"pk__in": shown.entries.filter(withdrawn=False).values("tournament")}
    entered = newest_tournaments(owner, _COMPETITIONS, status__in=Tournament.LIVE, **entry)[0]
    entered += newest_tournaments(owner, _FINISHED_SHOWN, status=Tournament.Status.FINISHED, **entry)[0]
    webhook = Webhook.objects.filter(player=shown).first()
    standing = [entry.schedule for entry in shown.standing_entries.select_related("schedule")]
    still_open = newest_tournaments(owner, _COMPETITIONS, status=Tournament.Status.OPEN)[0]
    context = results(shown, owner) | {
        "bot": shown,
        "webhook": webhook,
        "awaits_test_call": _awaits_test_call(request, webhook),
        "incidents": incidents.latest_of_each_cause(shown),
        "draft_incidents": incidents.latest_of_each_cause(shown, draft=True),
        "duel_form": _duel_form(shown),
        "mistakes": mistakes.of_bot(shown),
        "competitions": [*entered, *standing],
        "handed_in": [(entry, at) for entry, at in freezing.following(shown) if entry.tournament.hosted_only],
        "open_competitions": [
            *(competition for competition in still_open if competition.takes_entries and competition not in entered),
            *(competition for competition in next_schedules(owner, _COMPETITIONS) if competition not in standing),
        ],
    }
    if settings.HOSTING:
        context |= editor.panel(shown, game=request.GET.get("game"))
        context |= versions.panel(shown, _VERSIONS_SHOWN)
        context["example_turns"] = {slug: turns.example(slug) for slug in GAMES}
    return render(request, "website/bot.html", context)


@require_POST
def review(request: HttpRequest, name: str) -> HttpResponse:
    shown = players.get(name)
    if not _manages(request, shown):
        return redirect("player", shown.name)
    with flashing_outcome(request):
        for match in reversed(mistakes.of_bot(shown).unasked):
            reviews.of_match(match, reviews.caller(shown, client_address(request)))
    return redirect(reverse("bot", args=[shown.name], fragment="mistakes"))


def errors(request: HttpRequest, name: str) -> HttpResponse:
    shown = players.get(name)
    if not _manages(request, shown):
        return redirect("player", shown.name)
    kept, present = incidents.of_bot(shown), set(incidents.of_bot(shown).values_list("kind", flat=True).distinct())
    kind = request.GET.get("kind") if request.GET.get("kind") in Incident.Kind.values else None
    found, cursor = take_page(kept.filter(kind=kind) if kind else kept, ["-id"], request.GET.get("cursor"), ERRORS_PAGE)
    context = {
        "bot": shown,
        "kind": kind,
        "kinds": [(value, label) for value, label in Incident.Kind.choices if value in present],
        "incidents": [(incident, incidents.cause_of(shown, incident), 1) for incident in found],
        "cursor": cursor,
    }
    return render(request, "website/bot_errors.html", context)


@members_button
def ping(request: HttpRequest, person: Player, name: str) -> HttpResponse:
    bot = players.own_bot(person, name)
    if bot.webhook_url:
        pressed = now_ms()
        webhook_schedule.start_or_stop(bot)
        return redirect(f"{reverse('bot', args=[bot.name])}?tested={pressed}#connection")
    messages.error(request, f"{bot.name} has no webhook address to call.")
    return redirect("bot", bot.name)


def _awaits_test_call(request: HttpRequest, webhook: Webhook | None) -> bool:
    """The button's redirect says when it was pressed."""
    answered = to_ms(webhook.last_called_at) if webhook and webhook.last_called_at else 0
    pressed = request.GET.get("tested", "")
    return pressed.isdecimal() and answered < float(pressed)


def _duel_form(bot: Player) -> VersionDuelForm | None:
    """It offers the uploads that can still play, newest first, and the games that at least two of them play."""
    ready = versions_of(bot).filter(status=Version.Status.READY).order_by("-number")
    playable = [version for version in ready if version.has_code] if settings.HOSTING else []
    games = [(slug, game.title) for slug, game in GAMES.items() if sum(slug in each.games for each in playable) > 1]
    if not games:
        return None
    form = VersionDuelForm(auto_id="duel-%s", label_suffix="", initial={"second": playable[1].number})
    uploads = [(version.number, version.name) for version in playable]
    form.fields["first"].widget = form.fields["second"].widget = Select(choices=uploads)
    form.fields["game"].widget = Select(choices=games)
    return form


def _manages(request: HttpRequest, bot: Player) -> bool:
    person = member(request)
    return person is not None and bot.owner_id == person.pk and not bot.retired_at
