"""What follows when a bot's upload takes over, or it stops being hosted."""

from players.models import Player
from tournaments.services import freezing

version_changed = freezing.follow_bot


def effect_of_unhosting(bot: Player) -> str:
    standing = bot.standing_entries.filter(schedule__hosted_only=True).order_by("id")
    names = ", ".join(standing.values_list("schedule__name", flat=True))
    return names and f"It will be left out of these schedules, which take only hosted bots: {names}."
