"""What follows when a bot's upload takes over."""

from datetime import datetime

from hosting.models import Version
from players.models import Player
from tournaments.services import freezing


def version_changed(bot: Player, submitted_at: datetime) -> None:
    freezing.follow(bot, submitted_at)


def version_overtaken(version: Version, replaced_at: datetime) -> None:
    freezing.follow_overtaken(version, replaced_at)
