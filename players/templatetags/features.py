from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def hosts_bots() -> bool:
    return bool(settings.HOSTING)
