from django.conf import settings
from django.http import HttpRequest


def features(request: HttpRequest) -> dict[str, object]:
    """The settings that change what a page offers. `OIDC_NAME` is empty if there is no OpenID provider."""
    return {name: getattr(settings, name) for name in ("HOSTING", "SENDS_MAIL", "OIDC_NAME", "SIGN_UP_BY_OIDC_ONLY")}
