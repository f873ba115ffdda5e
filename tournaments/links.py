from django.http import HttpRequest
from django.urls import reverse

from common.pages.invitations import link_with
from players.services import mail

from .models import Student


def link_of(request: HttpRequest, student: Student) -> str:
    return mail.link(
        request, link_with(reverse("tournament-join", args=[student.tournament_id]), "code", student.token)
    )
