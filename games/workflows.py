"""What this app asks of the apps above it. `workflows/matches.py` provides it."""

from collections.abc import Sequence
from typing import Any, Protocol

from django.db.models import Q, QuerySet

from common.workflows import of_app
from players.models import Player

from .models import Match


class HostedVersion(Protocol):
    """A `hosting.models.Version`."""

    @property
    def pk(self) -> int: ...

    @property
    def name(self) -> str: ...


class Workflows(Protocol):
    def matches_ended(self, ended: Sequence[Match]) -> None: ...
    def void(self, match_id: str, caller: Player) -> Match: ...
    def effect_of_voiding(self, match: Match) -> str: ...
    def version_for(self, bot: Player, game: str) -> HostedVersion | None: ...

    def seen_through_tournaments(self, viewer: Player, prefix: str) -> Q:
        """A filter for the private matches that a viewer may see because of its part in their tournaments."""

    def tournaments_sealed_from(self, viewer: Player | None) -> QuerySet[Any, Any]:
        """The ids of those whose deals a viewer may not know yet."""


workflows: Workflows = of_app("games")
