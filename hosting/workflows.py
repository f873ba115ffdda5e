"""What this app asks of the apps above it. `workflows/uploads.py` provides it."""

from typing import Protocol

from common.workflows import of_app
from players.models import Player


class Workflows(Protocol):
    def version_changed(self, bot: Player) -> None:
        """A locked bot began to play another upload, or stopped being hosted."""

    def effect_of_unhosting(self, bot: Player) -> str: ...


workflows: Workflows = of_app("hosting")
