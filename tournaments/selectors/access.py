"""Who may see and who may manage a tournament or a schedule. Every route and page finds them through this module."""

import secrets
from typing import TypeVar

from django.db.models import Exists, OuterRef, Q, QuerySet

from common.errors import Forbidden, NotFound
from players.models import Player
from tournaments.models import Competition, Entry, Schedule, StandingEntry, Student, Tournament

C = TypeVar("C", bound=Competition)


def visible(model: type[C], viewer: Player | None) -> QuerySet[C]:
    rows = QuerySet[C](model)
    if viewer is None:
        return rows.filter(private=False)
    if viewer.is_staff:
        return rows
    involved = organised_by(viewer, model) | entered_by(viewer, model)
    if model is Tournament:
        involved |= Q(pk__in=Student.objects.filter(owner=viewer.pk).values("tournament"))
    return rows.filter(Q(private=False) | involved)


def entered_by(player: Player, model: type[C]) -> Q:
    entries = (Entry if model is Tournament else StandingEntry).objects.filter(**{model.kind: OuterRef("pk")})
    return Q(Exists(entries.filter(Q(player=player.pk) | Q(player__owner=player.pk))))


def organised_by(player: Player, model: type[C]) -> Q:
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
    return not competition.private or visible(type(competition), viewer).filter(pk=competition.pk).exists()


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


def find(model: type[C], typed_id: str, viewer: Player | None, entry_code: str | None = None) -> C:
    return _one(QuerySet(model), typed_id, viewer, entry_code, operator=False)


def lock(model: type[C], typed_id: str, caller: Player | None = None, entry_code: str | None = None) -> C:
    """Until the transaction ends. A `caller` of None is the operator, who finds private ones too."""
    rows = QuerySet[C](model).select_for_update(no_key=True).defer(*model.BULKY)
    return _one(rows, typed_id, caller, entry_code, operator=caller is None)


def _one(among: QuerySet[C], typed_id: str, viewer: Player | None, code: str | None, *, operator: bool) -> C:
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
