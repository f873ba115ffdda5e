"""The stored responses to forms, through which web processes agree on which of two equal requests runs."""

import base64
from datetime import timedelta
from time import monotonic, sleep
from typing import Any

import orjson
from cryptography.fernet import Fernet
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from common import limits
from common.errors import Busy
from common.models import FormSubmission

# A request that has stored no response by then is taken to have died with its process.
_LEASE = timedelta(seconds=60)
_POLL_SECONDS = 0.05


class Submission:
    """Both its id and the key to its response come from what the browser sent, which is stored nowhere.

    So the database, even with SECRET_KEY, gives away no bot's key or session cookie that a response holds.
    """

    def __init__(self, csrf_cookie: str, sent: object) -> None:
        content = orjson.dumps([csrf_cookie, sent])
        self._id = _keyed_hash("id", content).hex()
        self._browser = _keyed_hash("browser", csrf_cookie.encode()).hex()
        self._cipher = Fernet(base64.urlsafe_b64encode(_keyed_hash("key", content)))
        self._row = FormSubmission.objects.filter(pk=self._id)

    def claim_or_wait(self) -> dict[str, Any] | None:
        """None if this request is the one to run. Otherwise what the first one passed to `finish`."""
        give_up, waited = monotonic() + limits.REPEATED_FORM_WAIT_SECONDS, False
        while monotonic() < give_up:
            row = self._row.first()
            live = row is not None and row.expires_at > timezone.now()
            if row and row.response is not None and (live or waited):
                return dict(orjson.loads(self._cipher.decrypt(bytes(row.response))))
            if not live and self._claim():
                return None
            waited = True
            sleep(_POLL_SECONDS)
        raise Busy("You sent this form a moment ago, and it is still being handled. Reload to see how it went.")

    def _claim(self) -> bool:
        now = timezone.now()
        FormSubmission.objects.filter(expires_at__lt=now - _LEASE).delete()
        try:
            with transaction.atomic():
                self._row.filter(expires_at__lte=now).delete()
                FormSubmission.objects.create(id=self._id, browser=self._browser, expires_at=now + _LEASE)
        except IntegrityError:
            return False
        return True

    @transaction.atomic
    def finish(self, response: dict[str, Any], *, succeeded: bool) -> None:
        """A refusal goes only to requests that are already waiting, so that trying again really tries again."""
        now = expires_at = timezone.now()
        if succeeded:
            # Only a browser's latest form can be repeated: after Enter and Withdraw, the same Enter is meant anew.
            earlier = FormSubmission.objects.filter(browser=self._browser, response__isnull=False, expires_at__gt=now)
            earlier.update(expires_at=now)
            expires_at += timedelta(seconds=limits.REPEATED_FORM_SECONDS)
        self._row.update(response=self._cipher.encrypt(orjson.dumps(response)), expires_at=expires_at)


def _keyed_hash(purpose: str, content: bytes) -> bytes:
    return salted_hmac(f"form submission {purpose}", content, algorithm="sha256").digest()
