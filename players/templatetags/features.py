from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def hosts_bots() -> bool:
    return bool(settings.HOSTING)


@register.simple_tag
def sends_mail() -> bool:
    return bool(settings.SENDS_MAIL)


@register.simple_tag
def provider_name() -> str:
    """Empty if there is no OpenID provider."""
    return str(settings.OIDC_NAME)


@register.simple_tag
def provider_may_sign_up() -> bool:
    return bool(settings.SIGN_UP_BY_OIDC_ONLY)
