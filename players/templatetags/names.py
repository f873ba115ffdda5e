from django import template
from django.urls import reverse
from django.utils.html import format_html

from players.names import HOUSE_PREFIX

register = template.Library()

_HUES = 8


@register.filter
def avatar(name: str) -> str:
    """A player's initial, on a colour that its name decides. common/avatar.js draws the same."""
    hue, initial = sum(map(ord, name)) % _HUES, name.removeprefix(HOUSE_PREFIX)[:1].upper()
    return format_html('<span class="avatar hue-{}" data-initial="{}" aria-hidden="true"></span>', hue, initial)


@register.filter
def player_link(name: str) -> str:
    return format_html(
        '<a class="who" href="{}">{}<span>{}</span></a>', reverse("player", args=[name]), avatar(name), name
    )
