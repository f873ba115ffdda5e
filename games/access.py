"""Who may see a match. To everyone else it is 404, by every route and page.

A private match is for those who have a part in it. A sealed match is hidden even from its own bots and their owners,
because others have yet to play its deal.
"""

import secrets

from django.db.models import Exists, OuterRef, Q, QuerySet

from common.errors import NotFound
from players.models import Player

from .models import Match, Seat
from .workflows import workflows


def missing(match_id: str) -> NotFound:
    return NotFound(f"There is no match {match_id[:40]!r}. Check its id.")


def visible_to(viewer: Player | None, prefix: str = "") -> Q:
    """A filter for the matches that a viewer may see with no token. From another model, `prefix` is "match__"."""
    public = Q((f"{prefix}private", False))
    if viewer is None:
        return public & unsealed_for(None, prefix)
    if viewer.is_staff:
        return Q()
    own = own_players(viewer).values("pk")
    seated = Exists(Seat.objects.filter(match=OuterRef(f"{prefix}pk"), player__in=own))
    granted = workflows.seen_through_tournaments(viewer, prefix)
    return Q(public, (f"{prefix}creator__in", own), seated, granted, _connector=Q.OR) & unsealed_for(viewer, prefix)


def unsealed_for(viewer: Player | None, prefix: str = "") -> Q:
    return ~Q((f"{prefix}tournament__in", workflows.tournaments_sealed_from(viewer)))


def own_players(person: Player) -> QuerySet[Player]:
    """A player, with its bots and its guests."""
    return Player.objects.filter(Q(pk=person.pk) | Q(owner=person) | Q(guest_of=person))


def has_token(match: Match, token: str | None) -> bool:
    typed = (token or "").strip().lower().encode(errors="replace")
    return bool(match.invite_token) and secrets.compare_digest(typed, match.invite_token.encode())


def check(match: Match, viewer: Player | None, token: str | None = None) -> None:
    """Raises what a match that doesn't exist would."""
    if not match.shares_deal and (not match.private or match.seat_of(viewer) is not None or has_token(match, token)):
        return
    if not Match.objects.filter(visible_to(viewer), pk=match.pk).exists():
        raise missing(match.pk)
