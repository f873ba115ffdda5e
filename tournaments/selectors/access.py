"""Who may see and who may manage a tournament or a schedule. Every route and page finds them through this module."""

import secrets
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from common.errors import Forbidden, NotFound
from players.models import Player
from tournaments.models import Competition, Entry, Schedule, StandingEntry, Student, Tournament

C = TypeVar("C", Tournament, Schedule)


def visible_tournaments(viewer: Player | None) -> QuerySet[Tournament]:
    visible = _visible(viewer, Tournament, Entry.objects.filter(tournament=OuterRef("pk")))
    if viewer and not viewer.is_staff:
        visible |= Q(pk__in=Student.objects.filter(owner=viewer.pk).values("tournament"))
    return Tournament.objects.filter(visible)


def visible_schedules(viewer: Player | None) -> QuerySet[Schedule]:
    return Schedule.objects.filter(_visible(viewer, Schedule, StandingEntry.objects.filter(schedule=OuterRef("pk"))))


def _visible(viewer: Player | None, model: type[Competition], entries: QuerySet[Entry] | QuerySet[StandingEntry]) -> Q:
    if viewer is None:
        return Q(private=False)
    if viewer.is_staff:
        return Q()
    entered = Exists(entries.filter(Q(player=viewer.pk) | Q(player__owner=viewer.pk)))
    return Q(private=False) | organised_by(viewer, model) | Q(entered)


def organised_by(player: Player, model: type[Competition]) -> Q:
    helped = model.organisers.through._default_manager.filter(player=player.pk)
    return Q(creator=player.pk) | Q(pk__in=helped.values(model.kind))


def organised_tournaments(player: Player) -> QuerySet[Tournament]:
    return Tournament.objects.filter(organised_by(player, Tournament))


def organises(player: Player | None, competition: Competition) -> bool:
    """Staff manage every tournament, but only its organisers read its entrants' code and its class list."""
    if player is None or player.kind != Player.Kind.PERSON:
        return False
    return player.pk == competition.creator_id or player in competition.organisers.all()


def can_see(viewer: Player | None, competition: Competition) -> bool:
    visible = visible_tournaments if isinstance(competition, Tournament) else visible_schedules
    return not competition.private or visible(viewer).filter(pk=competition.pk).exists()


def manages(player: Player | None, competition: Competition) -> bool:
    if player is None:
        return False
    belongs_to_server = isinstance(competition, Schedule) and competition.official
    return player.is_staff or (not belongs_to_server and organises(player, competition))


def check_manages(caller: Player | None, competition: C) -> C:
    """A `caller` of None is the operator."""
    if caller and not manages(caller, competition):
        raise Forbidden(f"Only the {competition.kind}'s organiser, or staff, may do this.")
    return competition


def knows_code(competition: Competition, typed: str | None) -> bool:
    """Letter case and spaces don't matter."""
    given, wanted = ("".join(code.split()).casefold().encode() for code in (typed or "", competition.entry_code))
    return bool(wanted) and secrets.compare_digest(given, wanted)


def tournament(typed_id: str, viewer: Player | None, entry_code: str | None = None) -> Tournament:
    return find(Tournament.objects.all(), typed_id, viewer, entry_code)


def schedule(typed_id: str, viewer: Player | None, entry_code: str | None = None) -> Schedule:
    return find(Schedule.objects.all(), typed_id, viewer, entry_code)


def find(among: QuerySet[C], typed_id: str, viewer: Player | None, code: str | None, *, operator: bool = False) -> C:
    """To an outsider, a private one is the same as one that does not exist."""
    found = among.filter(pk=typed_id.strip().lower()).first()
    if found and (operator or knows_code(found, code) or can_see(viewer, found)):
        return found
    advice = "Check its id. A private one needs its entry code."
    raise NotFound(f"There is no {among.model.kind} {typed_id[:40]!r}. {advice}")


def sealed_from(viewer: Player | None) -> QuerySet[Tournament]:
    """The gauntlets whose matches a viewer may not see: someone may yet play their deals, there or in another."""
    gauntlets = Tournament.objects.filter(format=Tournament.Format.GAUNTLET)
    seeds_in_use = gauntlets.filter(status__in=Tournament.LIVE).values("seed")
    sealed = gauntlets.filter(~Q(status=Tournament.Status.FINISHED) | Q(seed__in=seeds_in_use))
    if viewer is None:
        return sealed
    return sealed.none() if viewer.is_staff else sealed.exclude(organised_by(viewer, Tournament))


def is_sealed_from(viewer: Player | None, tournament: Tournament) -> bool:
    return tournament.is_gauntlet and sealed_from(viewer).filter(pk=tournament.pk).exists()


def seed_shown_to(viewer: Player | None, tournament: Tournament) -> str | None:
    return tournament.seed if tournament.is_gauntlet and organises(viewer, tournament) else None
