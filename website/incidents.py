"""A bot's errors as its owner reads them: the latest of each cause, and what lay behind each forfeit."""

from django.db.models import Count, Max, Q, QuerySet

from games.models import Incident
from games.selectors import incidents_of
from players.models import Player

Kind = Incident.Kind
# These follow from the other kinds, and outnumber them.
_EFFECTS = (Kind.TIMEOUT, Kind.FORFEIT)
_CAUSES_SHOWN = 8

# An incident; for a forfeit, the last error before it that could have led to it; and how many it stands for.
Explained = tuple[Incident, Incident | None, int]


def of_bot(bot: Player) -> QuerySet[Incident]:
    return incidents_of(bot).select_related("match").defer("match__state")


def latest_of_each_cause(bot: Player, *, draft: bool = False) -> list[Explained]:
    """So that a run of timeouts never hides the failed call that caused them, nor one exception another."""
    causes = incidents_of(bot).filter(draft=draft).values("kind", "cause").annotate(latest=Max("id"), times=Count("id"))
    times = dict(causes.order_by("-latest").values_list("latest", "times")[:_CAUSES_SHOWN])
    latest = of_bot(bot).filter(pk__in=times).order_by("-id")
    return [(incident, cause_of(bot, incident), times[incident.pk]) for incident in latest]


def cause_of(bot: Player, incident: Incident) -> Incident | None:
    match = incident.match
    if incident.kind != Kind.FORFEIT or match is None:
        return None
    relevant = Q(match=match) | Q(kind=Kind.WEBHOOK, at__gte=match.created_at)
    # A webhook's failure is recorded once however long it lasts, so it may be older than the match.
    if any(seat.player_id == bot.pk and seat.driver == "webhook" and not seat.replies for seat in match.seat_states):
        relevant |= Q(kind=Kind.WEBHOOK)
    return of_bot(bot).filter(relevant, id__lt=incident.pk).exclude(kind__in=_EFFECTS).order_by("-id").first()
