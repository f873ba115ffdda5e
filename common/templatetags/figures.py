"""Filters that put times, shares and measurements into words."""

from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.timesince import timesince

from cardhall.bots.fuel import describe_fuel
from cardhall.wording import likeness

register = template.Library()
register.filter(describe_fuel)
register.filter(likeness)


@register.filter
def percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}"


@register.filter
def moment(at: datetime) -> str:
    """As "3 hours ago" or "in 2 days", which needs no time zone."""
    now = timezone.now()
    earlier, later = sorted([at, now])
    if (later - earlier).total_seconds() < 60:
        words = "just now" if at <= now else "in under a minute"
    else:
        words = ("{} ago" if at <= now else "in {}").format(timesince(earlier, later, depth=1))
    return format_html('<time datetime="{}" title="{}">{}</time>', at.isoformat(), f"{at:%d %b %Y, %H:%M %Z}", words)
