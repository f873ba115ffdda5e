"""The key or session that a request came with, kept so that a request that stays open can be checked again."""

from collections.abc import Collection
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.utils import timezone
from rest_framework.request import Request

from common import sql
from common.grouping.pauses import pause_point

from .models import Player
from .services import keys

_KEYS = "SELECT p.id, is_staff, digest FROM players_key JOIN players_player p ON p.id = player_id"


class Credential(NamedTuple):
    player_id: int
    is_staff: bool
    key_digest: str = ""
    session_key: str = ""
    password: str = ""
    """The password's hash, for a session: Django ends a session when the password changes."""


def of(request: Request) -> Credential | None:
    player = request.user
    if not isinstance(player, Player):
        return None
    if isinstance(request.auth, str):
        return Credential(player.pk, player.is_staff, key_digest=keys.digest(request.auth))
    session_key = request.session.session_key or ""
    return Credential(player.pk, player.is_staff, session_key=session_key, password=player.password)


def revoked(credentials: Collection[Credential]) -> set[Credential]:
    """Those that would now be refused, or whose player has gained or lost the staff role."""
    keyed = [each for each in credentials if each.key_digest]
    in_session = [each for each in credentials if not each.key_digest]
    return set(credentials) - _valid_keys(keyed) - _valid_sessions(in_session)


@pause_point
def pause_to_check_revoked(credentials: list[Credential]) -> list[bool]:
    found = revoked(credentials)
    return [each in found for each in credentials]


def _valid_keys(credentials: list[Credential]) -> set[Credential]:
    if not credentials:
        return set()
    query = f"{_KEYS} WHERE is_active AND {sql.among('digest')}"  # plain SQL, since every wake-up of a bot asks
    return {Credential(*row) for row in sql.rows(query, [sql.as_json([each.key_digest for each in credentials])])}


def _valid_sessions(credentials: list[Credential]) -> set[Credential]:
    if not credentials:
        return set()
    sessions = Session.objects.filter(pk__in=[each.session_key for each in credentials], expire_date__gt=timezone.now())
    players = Player.objects.filter(pk__in=[each.player_id for each in credentials], is_active=True)
    live, active = set(sessions.values_list("pk", flat=True)), set(players.values_list("pk", "is_staff", "password"))
    return {
        each
        for each in credentials
        if each.session_key in live and (each.player_id, each.is_staff, each.password) in active
    }
