"""Entering and withdrawing bots. A model's `kind` is also the name of its page's URL."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from cardhall.bots import house_bots
from common.errors import Invalid, NotFound
from common.pages.forms import Form, flashing_outcome
from common.pages.invitations import link_with, secret_in
from players import selectors as players
from players.models import Player
from players.pages.visitors import member, members_only, viewer
from tournaments.forms.terms import options_in_words
from tournaments.models import Competition, Schedule
from tournaments.selectors import access, lists
from tournaments.selectors.rated import rated_in_words
from tournaments.services import entries


class EntryForm(Form):
    """The service checks the bot's name, so that a bot which is entered already gets a plain answer."""

    bot = forms.CharField(max_length=100)
    entry_code = forms.CharField(max_length=200, required=False, widget=forms.TextInput({"autocomplete": "off"}))

    def offer(self, bots: Sequence[str], *, needs_code: bool) -> None:
        self.fields["bot"].widget = forms.Select(choices=[(name, name) for name in bots])
        if not needs_code:
            self.fields["entry_code"].widget = forms.HiddenInput()


def context_of(request: HttpRequest, competition: Competition, form: EntryForm | None = None) -> dict[str, Any]:
    """What the panels of terms, entrants and the visitor's own bots need."""
    person, entered = member(request), lists.entered(competition)
    bots, manages = [entry.player for entry in entered], access.manages(person, competition)
    playing = [entry for entry in entered if not entry.withdrawn]
    offered = _offered(person, competition, bots, manages) if person else []
    form = form or EntryForm(label_suffix="")
    form.offer(offered, needs_code=bool(competition.entry_code) and not manages and not form.initial.get("entry_code"))
    own = [entry for entry in playing if person and entry.player.owner_id == person.pk]
    link = request.build_absolute_uri(reverse(f"{competition.kind}-enter", args=[competition.pk]))
    return {
        "competition": competition,
        "entries": playing,
        "own_entries": own,
        "offered": offered,
        "at_limit": not manages and len(own) >= (competition.max_entries_per_owner or len(own) + 1),
        "entry_form": form,
        "manages": manages,
        "organises": access.organises(person, competition),
        "takes_entries": not entries.why_closed(competition, person.pk if person else None),
        "invitation": link_with(link, "code", competition.entry_code) if manages else "",
        "rated": rated_in_words(competition, bots),
        "options": options_in_words(competition),
    }


def _offered(person: Player, competition: Competition, entered: list[Player], manages: bool) -> list[str]:
    bots = person.bots.filter(is_active=True).order_by("handle")
    own = [bot.name for bot in bots if not entries.why_not(competition, bot)]
    house = house_bots(competition.game) if manages and competition.game_installed else {}
    taken = {bot.name for bot in entered}
    return [name for name in [*own, *house] if name not in taken]


def ask_for_code(request: HttpRequest, kind: str, id: str, code: str = "") -> HttpResponse:
    """The same page for one that is private and one that does not exist."""
    return render(request, "tournaments/not_found.html", {"kind": kind, "id": id, "code": code}, status=404)


def enter(request: HttpRequest, id: str, model: type[Competition]) -> HttpResponse:
    """The page that an invitation links to. It also shows a refused entry, with the bot still chosen."""
    if "code" in request.POST:  # typed on the page that asks for it
        return redirect(link_with(request.path, "code", request.POST["code"]))
    code, person = request.POST.get("entry_code") or secret_in(request, "code"), member(request)
    try:
        competition = access.find(model, id, viewer(request), code)
    except NotFound:
        return ask_for_code(request, model.kind, id, code)
    known = {"entry_code": code} if access.knows_code(competition, code) else {}
    form = EntryForm.of(request, initial=known | {"bot": request.GET.get("bot")})
    if request.method == "POST" and person is None:
        return redirect_to_login(request.get_full_path())
    if person and form.is_valid():
        with form.showing_problems():
            messages.success(request, _enter(person, competition, **form.cleaned_data))
            return redirect(model.kind, competition.pk)
    context = context_of(request, competition, form) | {"can_see": access.can_see(person, competition)}
    return render(request, "tournaments/invitation.html", context)


def _enter(person: Player, competition: Competition, bot: str, entry_code: str) -> str:
    try:
        entry = entries.enter(person, type(competition), competition.pk, bot, entry_code)
    except entries.WrongCode as wrong:
        raise Invalid({"entry_code": wrong.detail}) from None
    if entry.hosted or (competition.hosted_only and not entry.player.is_house):
        return f"{entry.name} is entered. Newer uploads play in its place until entries close or play starts."
    return f"{entry.name} is entered." + ("" if entry.player.is_house else " Keep it online when play starts.")


@members_only
def withdraw(request: HttpRequest, person: Player, id: str, model: type[Competition]) -> HttpResponse:
    """Asks first, and asks again if what withdrawing would mean has changed since."""
    competition = access.find(model, id, person)
    bot = players.get((request.POST.get("bot") or request.GET.get("bot", "")).replace("\0", ""), person)
    if all(entry.withdrawn for entry in competition.entries.filter(player=bot)):
        messages.info(request, f"{bot.name} is not entered any more.")
        return redirect(model.kind, competition.pk)
    warning = _withdrawal_warning(competition)
    if request.method != "POST" or request.POST.get("warning", warning) != warning:
        context = {"competition": competition, "bot": bot, "warning": warning, "own": bot.owner_id == person.pk}
        return render(request, "tournaments/withdraw.html", context)
    with flashing_outcome(request, f"{bot.name} is withdrawn."):
        entries.withdraw(person, model, id, bot.name)
    return redirect(model.kind, competition.pk) if access.can_see(person, competition) else redirect("tournaments")


def _withdrawal_warning(competition: Competition) -> str:
    again = " with the entry code" if competition.entry_code else ""
    if isinstance(competition, Schedule):
        return f"It is left out from the next run on, and keeps its results. It can be entered again{again}."
    if competition.open:
        if competition.past_deadline:
            return "Entries have closed, so it can't be entered again unless the organiser moves the deadline."
        return f"It can be entered again{again} until entries close."
    return "It keeps its results and plays the matches that it has been dealt. It loses the rest, and can't come back."
