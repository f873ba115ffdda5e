"""django-allauth's hooks. They call our services, so that the site and the API have the same rules and limits."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.providers.openid_connect import views as openid
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from requests import RequestException

from common import limits, rates
from common.errors import Forbidden, Problem, for_page
from players import names
from players.models import Player
from players.services import accounts, keys, mail

from . import sign_up
from .mailed_links import mailed_link
from .visitors import member

logger = logging.getLogger(__name__)


@contextmanager
def _as_validation_errors() -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        raise ValidationError(for_page(problem)) from None


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return sign_up.is_open(request)

    @_as_validation_errors()
    def clean_username(self, username: str, shallow: bool = False) -> str:
        name = names.check(username)
        accounts.check_name_is_free(name)
        return name

    def save_user(self, request: HttpRequest, user: Player, form: Any, commit: bool = True) -> Player:
        return sign_up.create_member(request, form.cleaned_data["username"], form.cleaned_data["password1"])

    @_as_validation_errors()
    def authenticate(self, request: HttpRequest, **credentials: str) -> Player:
        return accounts.log_in(request, credentials["username"], credentials["password"])

    def logout(self, request: HttpRequest) -> None:
        """allauth logs the visitor out before another log-in. A guest would lose the matches that sign-up keeps."""
        if member(request):
            super().logout(request)

    def respond_user_inactive(self, request: HttpRequest, user: Player) -> HttpResponse:
        raise Forbidden("This account is suspended. Ask the operator.")

    def is_reauthentication_required(self, **_: Any) -> bool:
        """Only a password can be asked for again."""
        return bool(self.request.user.has_usable_password())

    def is_safe_url(self, url: str) -> bool:
        return url.startswith("/") and not url.startswith(("//", "/\\")) and super().is_safe_url(url)

    def set_password(self, user: Player, password: str) -> None:
        accounts.set_password(user, password)
        accounts.lift_lock_out(user.handle)

    def should_send_confirmation_mail(self, *_: Any) -> bool:
        return bool(settings.SENDS_MAIL)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return mailed_link(request, "confirm-email", emailconfirmation.key)

    def get_reset_password_from_key_url(self, key: str) -> str:
        return mailed_link(self.request, "new-password", key)

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        rates.spend(limits.MAILS_ASKED_FOR, rates.client_address(self.request))
        rates.spend(limits.MAILS_RECEIVED, keys.digest(email.lower()))
        message = self.render_mail(template_prefix, email, context | {"home": mail.link(self.request, "/")})
        mail.send(email, message.subject, message.body)


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return sign_up.is_open(request, by_provider=True)

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Any:
        """The only hook before allauth looks the id up. Two providers may give one id to different people."""
        sociallogin.account.uid = keys.digest(settings.OIDC_URL) + keys.digest(sociallogin.account.uid)
        return super().populate_user(request, sociallogin, data)

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        if not member(request):
            sociallogin.state["process"] = "login"  # a guest has no account to connect

    def can_authenticate_by_email(self, login: Any, email: str) -> bool:
        """allauth asks only if the provider has confirmed the address. It must have been confirmed here too.

        An account that is connected already is never joined, since a school may give an old address to someone new.
        """
        return bool(EmailAddress.objects.filter(email=email.lower(), verified=True, user__socialaccount=None).exists())

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: Any, form: Any = None) -> Player:
        sociallogin.user = person = sign_up.create_member(request, form.cleaned_data["username"], None)
        sociallogin.save(request)
        return person

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("account")

    def on_authentication_error(self, request: HttpRequest, provider: Any, **about: Any) -> None:
        logger.warning("A log-in with the OpenID provider failed: %s, %r", about["error"], about["exception"])
        onward = about["extra_context"].get("state", {}).get("next")
        raise ImmediateHttpResponse(_provider_failed(request, onward))


def log_in_with_provider(request: HttpRequest, provider_id: str) -> Any:
    """allauth's view has no hook for a provider that is away."""
    try:
        return openid.login(request, provider_id)
    except RequestException as error:
        logger.warning("The OpenID provider could not be reached: %r", error)
        return _provider_failed(request, request.GET.get("next"))


def _provider_failed(request: HttpRequest, onward: str | None) -> HttpResponse:
    messages.error(request, f"{settings.OIDC_NAME} did not log you in. Try again.")
    return redirect(reverse("login", query={"next": onward} if onward else None))
