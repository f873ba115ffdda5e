from typing import Any

from django import template
from django.conf import settings

from cardhall.bots.fuel import describe_fuel
from cardhall.wording import likeness
from hosting.pages import panels
from players.models import Player

register = template.Library()
register.filter(describe_fuel)
register.filter(likeness)
_VERSIONS_SHOWN = 5


@register.inclusion_tag("hosting/panel.html")
def hosting_panel(bot: Player) -> dict[str, Any]:
    """The editor and the newest versions. Only for the bot's owner."""
    return {"hosting": True, **panels.editor(bot), **panels.versions(bot, _VERSIONS_SHOWN)} if settings.HOSTING else {}
