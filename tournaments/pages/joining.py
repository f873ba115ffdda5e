"""The page that a student's own link opens. It leads through sign-up to the editor, with a bot entered."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from common.errors import NotFound
from common.pages.forms import Form
from common.pages.invitations import secret_in
from players.pages.sign_up import redirect_to_sign_up
from players.pages.visitors import member
from tournaments.models import Entry
from tournaments.selectors.roster import invited
from tournaments.services import roster


class JoinForm(Form):
    name = forms.CharField(
        label="Your bot's name", max_length=100, help_text="Other people will see it. You can name a bot that you have."
    )


@never_cache
def join(request: HttpRequest, id: str) -> HttpResponse:
    token, person = secret_in(request, "code"), member(request)
    if not token:  # the page's script is about to send it
        return render(request, "tournaments/roster/join.html", {"refusal": "Open the whole link that you were sent."})
    try:
        student = invited(id, token)
    except NotFound as wrong:
        return render(request, "tournaments/roster/join.html", {"refusal": wrong.detail}, status=404)
    tournament = student.tournament
    context: dict[str, object] = {"competition": tournament, "student": student}
    if person is None:
        if request.method == "POST" and not student.owner_id:
            invitation = student.token if roster.opens_sign_up(student) else ""
            return redirect_to_sign_up(
                request, invitation=invitation, next=request.get_full_path(), email=student.email
            )
        return render(request, "tournaments/roster/join.html", context)
    entry = tournament.entries.filter(player__owner=person).first()
    if entry and student.owner_id == person.pk:
        return _to_the_editor(entry)
    own = entry.player if entry else person.bots.filter(is_active=True).last()
    form = JoinForm.of(request, initial={"name": own.name if own else f"{person.name[:24]}-bot"})
    if form.is_valid():
        with form.showing_problems():
            joined = roster.join(person, id, token, form.cleaned_data["name"])
            messages.success(request, f"You have joined {tournament.name} with {joined.name}.")
            return _to_the_editor(joined)
    context |= {"form": form, "refusal": roster.why_not_join(person, student)}
    return render(request, "tournaments/roster/join.html", context)


def _to_the_editor(entry: Entry) -> HttpResponse:
    return redirect(reverse("bot", args=[entry.player.name], query={"game": entry.tournament.game}))
