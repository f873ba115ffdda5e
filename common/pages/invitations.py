"""Links that hold a secret. It goes after the `#`, which a browser never sends, so no proxy can log it.

`invitations.js` copies it from there to a cookie for that one match, tournament or account page.
"""

from urllib.parse import unquote, urlencode

from django.http import HttpRequest


def link_with(path: str, name: str, secret: str) -> str:
    """`name` is "invite" for a match's token, and "code" for an entry code."""
    return f"{path}#{urlencode({name: secret})}" if secret else path


def secret_in(request: HttpRequest, name: str) -> str:
    """The links of earlier releases have it in the query."""
    return request.POST.get(name) or request.GET.get(name) or unquote(request.COOKIES.get(name, ""))
