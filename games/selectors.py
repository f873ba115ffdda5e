"""Questions about matches and seats."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from common.api.paging import take_page
from games.models.seat_state import DRAFT
from players.models import Player

from . import access
from .models import Incident, Match, Seat
from .storage import notes

_RECENT_MATCHES, _UNFINISHED = 100, 30


def newest(
    limit: int,
    player: Player | None = None,
    cursor: str | None = None,
    *,
    viewer: Player | None = None,
    with_state: bool = False,
    **wanted: Any,
) -> tuple[list[Match], str | None]:
    """Some of the matches that `viewer` may see, and the cursor of those that follow. Only a view needs the state."""
    if player is None:
        visible = Match.objects.filter(access.visible_to(viewer), **wanted)
        return take_page(visible if with_state else visible.defer("state"), ["-created_at", "-id"], cursor, limit)
    # One seat for each match, though a house bot may hold several.
    earlier = player.seats.filter(match=OuterRef("match"), number__lt=OuterRef("number"))
    seats = player.seats.filter(~Exists(earlier), **{f"match__{name}": value for name, value in wanted.items()})
    seats = seats.filter(access.visible_to(viewer, "match__")).select_related("match")
    seats = seats if with_state else seats.defer("match__state")
    found, following = take_page(seats, ["-created_at", "-match_id"], cursor, limit)
    return [seat.match for seat in found], following


def unfinished(person: Player) -> list[Match]:
    """The matches that a person sits in or is invited to."""
    sitting = Seat.objects.filter(player=person, live=True).values("match")
    waiting = Match.objects.filter(status=Match.Status.WAITING, seats__player=person).values("pk")
    return list(
        Match.objects.filter(Q(pk__in=sitting) | Q(pk__in=waiting)).defer("state").order_by("-created_at")[:_UNFINISHED]
    )


def rated_today(person_id: int, other_id: int) -> int:
    """The rated matches in the last day between two people and their bots, outside staff events."""
    shared = _recent_seats(person_id).filter(
        match__rated=True, match__staff_event=False, match__in=_recent_seats(other_id).values("match")
    )
    return shared.exclude(match__status=Match.Status.VOID).count()


def _recent_seats(person_id: int) -> QuerySet[Seat]:
    players = Player.objects.filter(Q(pk=person_id) | Q(owner=person_id))
    return Seat.objects.filter(player__in=players, created_at__gt=timezone.now() - timedelta(days=1))


def own_notes(match: Match, viewer: Player) -> list[notes.Note]:
    """The notes of the viewer's seats, and of its bots' and guests'. None while the match runs."""
    own = match.seats.filter(player__in=access.own_players(viewer)).values_list("number", flat=True)
    return notes.read(match, list(own)) if match.over else []


def incidents_of(bot: Player) -> QuerySet[Incident]:
    """What a bot and its owner may read. A bot could spell out a sealed deal in its errors, or in their timing."""
    return bot.incidents.filter(access.unsealed_for(bot.owner, "match__"))


def uncounted() -> QuerySet[Match]:
    """Matches whose results are not yet applied, oldest end first. A finished match that is voided comes back here."""
    return Match.objects.filter(counted=False, ended_at__isnull=False).order_by("ended_at", "id")


def conduct(player: Player, viewer: Player | None) -> dict[str, int | None]:
    """How a bot has kept time in its latest matches."""
    seats = player.seats.filter(access.visible_to(viewer, "match__")).exclude(version=DRAFT, match__private=True)
    latest = seats.order_by("-created_at")[:_RECENT_MATCHES]
    seat_states = [all_seats[seat] for seat, all_seats in latest.values_list("number", "match__seat_states")]
    replies = sum(seat_state.replies for seat_state in seat_states)
    return {
        "matches": len(seat_states),
        "timeouts": sum(seat_state.timeouts for seat_state in seat_states),
        "forfeits": sum(seat_state.left == "forfeit" for seat_state in seat_states),
        "replies": replies,
        "mean_reply_ms": sum(seat_state.reply_ms for seat_state in seat_states) // replies if replies else None,
        "slowest_reply_ms": max(seat_state.slowest_ms for seat_state in seat_states) if replies else None,
    }
