from django import template

from tournaments.forecast import duration_in_words

register = template.Library()
register.filter("duration", duration_in_words)


@register.filter
def percent(share: float, places: int = 1) -> str:
    return f"{share:.{places}%}"
