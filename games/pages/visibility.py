"""How a page finds a match. The link to a private one carries its token, as `invite`."""

from django.http import HttpRequest
from django.urls import reverse

from common import uptime
from common.errors import NotFound
from common.pages.invitations import link_with, secret_in
from games import access
from games.api.batch import read_id
from games.models import Match
from games.services import maintenance
from players.pages.visitors import viewer


def visible_match(request: HttpRequest, id: str) -> Match:
    """Raises NotFound, also for a private match that the visitor may not see."""
    try:
        return maintenance.current_for(viewer(request), read_id(id), uptime.in_request(), secret_in(request, "invite"))
    except NotFound:
        raise NotFound(
            "There is no match here that you may see. If it is private, log in as one of its players, or ask its host "
            "for the link that they are given at the table."
        ) from None


def address_of(match: Match, token: str | None) -> str:
    """It keeps the token, if that is the right one."""
    return link_with(
        reverse("match", args=[match.pk]), "invite", match.invite_token if access.has_token(match, token) else ""
    )
