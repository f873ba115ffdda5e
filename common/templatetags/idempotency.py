import secrets

from django import template
from django.utils.html import format_html

register = template.Library()


@register.simple_tag
def idempotency_key() -> str:
    """The hidden input of a form that creates something. `players.pages.idempotency` reads it."""
    return format_html('<input type="hidden" name="idempotency_key" value="{}">', secrets.token_hex(16))
