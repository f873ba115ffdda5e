"""Makes every form, on the site and in the admin, safe to send twice. A view or a template need do nothing.

Django masks the CSRF token afresh for each page that it renders. So two POSTs with the same cookie, token, address and
fields are one form sent twice: the first runs, and the second gets its response, cookies included.

A form that people mean to send again after Back, as Play now, says `data-repeatable` (see page.js).
"""

import base64
import hashlib
import logging
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.core.files.uploadedfile import UploadedFile
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect

from common.api.problems import DATABASE_AWAY, as_problem
from common.errors import Busy, Forbidden
from common.middleware import Handler, refuse

from .submissions import Submission

logger = logging.getLogger(__name__)

_SUBMISSION, _REPEATED, _REFUSED = "form.submission", "form.repeated", "form.refused"


class SubmitOnceMiddleware:
    """Goes after CsrfViewMiddleware, to see only genuine forms, and before SessionMiddleware, to see its cookie."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self.get_response(request)
        if first := request.META.pop(_REPEATED, None):
            # Built anew, since SessionMiddleware deletes the cookie of a session that the first request replaced.
            return _thaw(first)
        if submission := request.META.pop(_SUBMISSION, None):
            succeeded = response.status_code < 400 and _REFUSED not in request.META
            try:
                submission.finish(_freeze(request, response), succeeded=succeeded)
            except DATABASE_AWAY as error:
                logger.warning("The response to a form could not be stored: %s", error)
        return response

    def process_view(self, request: HttpRequest, view: Callable[..., Any], *_: Any) -> HttpResponse | None:
        if request.method != "POST" or getattr(view, "csrf_exempt", False) or "csrfmiddlewaretoken" not in request.POST:
            return None
        files = [(name, [_digest(file) for file in each]) for name, each in request.FILES.lists()]
        sent = [request.get_full_path(), list(request.POST.lists()), files]
        submission = Submission(request.COOKIES.get(settings.CSRF_COOKIE_NAME, ""), sent)
        try:
            first = submission.claim_or_wait()
        except (Busy, *DATABASE_AWAY) as error:
            return refuse(request, as_problem(error) or Busy(str(error)))
        if first is None:
            request.META[_SUBMISSION] = submission
            return None
        if first["for_user"] and first["for_user"] != str(request.user.pk):
            return refuse(request, Forbidden("You have been logged out since you sent this form. Log in again."))
        request.META[_REPEATED] = first
        return HttpResponse()


def mark_refused(request: HttpRequest) -> None:
    """The form changed nothing, so sending it again later must run it again."""
    request.META[_REFUSED] = True


@receiver(user_login_failed)
def _wrong_password_is_a_refusal(request: HttpRequest | None = None, **_: Any) -> None:
    if request is not None:
        mark_refused(request)


@receiver(user_logged_in)
def _keep_csrf_secret(request: HttpRequest | None, **_: Any) -> None:
    """Django changes the CSRF secret at login, which breaks the forms in other tabs and behind Back.

    It does so against someone who learnt or planted the secret beforehand. They must still send the form from another
    origin, which CsrfViewMiddleware refuses by its Origin header, whatever the token.
    """
    if request is not None and (secret := request.COOKIES.get(settings.CSRF_COOKIE_NAME)):
        request.META["CSRF_COOKIE"] = secret


def _digest(file: UploadedFile) -> str:
    digest = hashlib.sha256(f"{file.name}\0".encode())
    for chunk in file.chunks():
        digest.update(chunk)
    file.seek(0)
    return digest.hexdigest()


def _freeze(request: HttpRequest, response: HttpResponseBase) -> dict[str, Any]:
    assert isinstance(response, HttpResponse), "A form's response can't be a stream: redirect to it."
    changes_session = settings.SESSION_COOKIE_NAME in response.cookies
    return {
        "status": response.status_code,
        "headers": dict(response.headers),
        "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
        "body": base64.b64encode(response.content).decode(),
        # A page, which may show a secret, is repeated only to someone who is still logged in.
        "for_user": request.session.get(SESSION_KEY) if response.status_code == 200 and not changes_session else None,
    }


def _thaw(frozen: dict[str, Any]) -> HttpResponse:
    parts = {"content": base64.b64decode(frozen["body"]), "status": frozen["status"], "headers": frozen["headers"]}
    location = frozen["headers"].get("Location")
    response = HttpResponseRedirect(location, **parts) if location else HttpResponse(**parts)
    for cookie in frozen["cookies"]:
        response.cookies.load(cookie)
    return response
