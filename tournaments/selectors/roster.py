"""A tournament's class list, with how far each student has come."""

from typing import NamedTuple

from django.http import HttpRequest
from django.urls import reverse

from common.errors import Forbidden, NotFound
from common.pages.invitations import link_with
from players.models import Player
from players.services import mail
from tournaments.models import Entry, Student, Tournament

from . import access
from .lists import entries


class Progress(NamedTuple):
    student: Student
    entry: Entry | None
    left_out: bool
    """Whether a bot of theirs had entered, but could not start."""

    @property
    def state(self) -> str:
        if self.student.owner_id is None:
            return "not joined"
        if self.entry is None:
            return "no working version" if self.left_out else "not entered"
        needs_code = self.student.tournament.hosted_only or self.entry.player.plays_hosted
        if needs_code and self.entry.hosted_version_id is None:
            return "no working version"
        return "withdrawn" if self.entry.withdrawn else "in"


def find_class(person: Player, id: str, *, lock: bool = False) -> Tournament:
    """A tournament whose class list this person may use."""
    tournament = (access.lock if lock else access.find)(Tournament, id, person)
    if not access.organises(person, tournament):
        raise Forbidden("Only the tournament's organisers may see or change its class list.")
    return tournament


def progress(tournament: Tournament) -> list[Progress]:
    """By name."""
    entered = {entry.player.owner_id: entry for entry in reversed(entries(tournament, with_records=False))}
    left_out = set(Player.objects.filter(name__in=list(tournament.left_out)).values_list("owner", flat=True))
    students = sorted(tournament.students.select_related("owner"), key=lambda each: (each.name.casefold(), each.pk))
    return [
        Progress(each, entered.get(each.owner_id) if each.owner_id else None, each.owner_id in left_out)
        for each in students
    ]


def student(tournament: Tournament, id: int) -> Student:
    if found := tournament.students.filter(pk=min(id, 2**31 - 1)).first():
        return found
    raise NotFound("The class list has no such student.")


def invited(tournament_id: str, token: str) -> Student:
    """The student whose own link this is."""
    students = Student.objects.filter(tournament=tournament_id.strip().lower()).select_related("tournament")
    if token.isalnum() and (found := students.filter(token=token.lower()).first()):
        return found
    raise NotFound("This link doesn't work. Open the whole link that you were sent, or ask your teacher for a new one.")


def link_of(request: HttpRequest, student: Student) -> str:
    return mail.link(
        request, link_with(reverse("tournament-join", args=[student.tournament_id]), "code", student.token)
    )
