from django.http import HttpRequest
from django.urls import reverse

from players.services import mail

from .models import Student


def link_of(request: HttpRequest, student: Student) -> str:
    return mail.link(request, reverse("tournament-join", args=[student.tournament_id], query={"code": student.token}))
