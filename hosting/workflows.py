"""What this app asks of the apps above it. `workflows/uploads.py` provides it."""

from datetime import datetime
from typing import Protocol

from common.workflows import of_app
from players.models import Player

from .models import Version


class Workflows(Protocol):
    """Each is called inside the transaction, with the bot locked."""

    def version_changed(self, bot: Player, submitted_at: datetime) -> None:
        """The bot began to play another upload, or stopped being hosted, as its owner asked at `submitted_at`."""

    def version_overtaken(self, version: Version, replaced_at: datetime) -> None:
        """A version passed its check, but a later upload, sent at `replaced_at`, had passed already."""


workflows: Workflows = of_app("hosting")
