"""The organisers' pages for a class list."""

from collections import Counter
from functools import partial
from zoneinfo import ZoneInfo

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from common.errors import Invalid
from common.pages.forms import Form, flashing_outcome
from common.spreadsheet import as_csv, as_text, csv_download
from players.models import Player
from players.pages.visitors import members_button, members_only
from tournaments import class_list
from tournaments.forms.tournament import time_field
from tournaments.models import Tournament
from tournaments.selectors import lists
from tournaments.selectors.roster import find_class, link_of, progress
from tournaments.selectors.roster import student as find_student
from tournaments.services import roster


class UploadForm(Form):
    file = forms.FileField(
        label="Class list",
        allow_empty_file=True,
        help_text="A CSV file with headings such as Name, Student ID and Email. You check it before it is saved.",
    )


class ExtensionForm(Form):
    deadline = time_field("This student's deadline", "Leave it empty for the class's deadline.")


@never_cache
@members_only
def show(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    """A file that is posted here is only shown. `save` stores it."""
    tournament, form = find_class(person, id), UploadForm.of(request)
    if form.is_valid():
        with form.showing_problems():
            return _preview(request, tournament, _read(form.cleaned_data["file"].read()))
    rows = progress(tournament)
    listed = {row.student.owner_id for row in rows}
    entered = lists.entries(tournament, with_records=False)
    context = {
        "competition": tournament,
        "form": form,
        "rows": sorted(rows, key=lambda row: row.state == "in"),
        "counts": sorted(Counter(row.state for row in rows).items()),
        "unlisted": [entry for entry in entered if entry.player.owner_id and entry.player.owner_id not in listed],
    }
    return render(request, "tournaments/roster/list.html", context)


def _read(data: bytes) -> class_list.ClassList:
    try:
        return class_list.read(data)
    except Invalid as invalid:  # the form has no field for a row
        raise Invalid({"file": invalid.errors.get("file") or invalid.detail.replace("row", "Row", 1)}) from None


def _preview(request: HttpRequest, tournament: Tournament, understood: class_list.ClassList) -> HttpResponse:
    context = {
        "competition": tournament,
        "headings": understood.headings,
        "update": roster.compare(tournament, understood.rows),
        "as_csv": as_csv([("Name", "Student ID", "Email"), *understood.rows]),
    }
    return render(request, "tournaments/roster/preview.html", context)


@members_button
def save(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    find_class(person, id)
    with flashing_outcome(request, "The class list is saved."):
        rows = _read(request.POST.get("list", "").encode("utf-8-sig")).rows
        roster.upload(person, id, rows, partial(link_of, request), request.POST.get("confirmed", ""))
    return redirect("roster", id)


@never_cache
@members_only
def links(request: HttpRequest, person: Player, id: str) -> HttpResponse:
    """For a teacher who hands the links out in another way than our mail."""
    students = [row.student for row in progress(find_class(person, id))]
    rows = ([*map(as_text, (each.name, each.student_id, each.email)), link_of(request, each)] for each in students)
    return csv_download(as_csv([("name", "student_id", "email", "link"), *rows]), "links.csv", bom=True)


@never_cache
@members_only
def extend(request: HttpRequest, person: Player, id: str, student: int) -> HttpResponse:
    tournament = find_class(person, id)
    found = find_student(tournament, student)
    with timezone.override(ZoneInfo(tournament.timezone)):
        form = ExtensionForm.of(request, initial={"deadline": found.deadline})
        if form.is_valid():
            with form.showing_problems():
                extended = roster.extend(person, id, student, form.cleaned_data["deadline"]).deadline
                until = f"until {tournament.time_in_words(extended)}" if extended else "the class's deadline"
                messages.success(request, f"{found.name} has {until}.")
                return redirect("roster", id)
        context = {"competition": tournament, "student": found, "form": form, "link": link_of(request, found)}
        return render(request, "tournaments/roster/student.html", context)


@members_button
def renew_link(request: HttpRequest, person: Player, id: str, student: int) -> HttpResponse:
    find_class(person, id)
    with flashing_outcome(request, "The student has a new link, and the old one no longer works."):
        roster.renew_link(person, id, student, partial(link_of, request))
    return redirect("student", id, student)


@members_button
def delete(request: HttpRequest, person: Player, id: str, student: int | None = None) -> HttpResponse:
    find_class(person, id)
    with flashing_outcome(request, "The student is off the list." if student else "The class list is deleted."):
        roster.delete(person, id, student)
    return redirect("roster", id)
