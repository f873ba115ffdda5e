"""django-allauth's forms, with the site's own layout and words."""

from copy import deepcopy
from typing import Any, ClassVar

from allauth.account import forms as account
from allauth.account.adapter import get_adapter
from allauth.account.utils import has_verified_email
from allauth.socialaccount import forms as socialaccount
from django import forms
from django.conf import settings

from .forms import NAME_RULE, name_field, password_field


class _Styled(forms.Form):
    template_name = "common/form.html"
    replaced: ClassVar[dict[str, forms.Field | None]] = {}
    """Fields to use in place of allauth's, which it makes in `__init__`. None leaves one out."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields = self.fields | deepcopy(self.replaced)
        self.fields = {name: field for name, field in fields.items() if field}


class LogIn(_Styled, account.LoginForm):  # type: ignore[misc]
    replaced = {"login": name_field("username"), "password": password_field("Password")}


class SignUp(_Styled, account.SignupForm):  # type: ignore[misc]
    replaced = {"username": name_field("username", NAME_RULE), "password1": password_field("Password", new=True)}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].help_text = "Confirm it, and you can reset your password. It is never public."
        if not settings.SENDS_MAIL:
            del self.fields["email"]


class ProviderSignUp(_Styled, socialaccount.SignupForm):  # type: ignore[misc]
    replaced = {"username": name_field("username", f"Everyone can see it. {NAME_RULE}"), "email": None}


class AskForReset(_Styled, account.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """An address that is not confirmed may be a slip of the finger, and so a stranger's."""
        email: str = super().clean_email()
        self.users: list[Any] = [user for user in self.users if has_verified_email(user, email)]
        return email


class ResetPassword(_Styled, account.ResetPasswordKeyForm):  # type: ignore[misc]
    replaced = {"password1": password_field("New password", new=True), "password2": None}

    def clean_password1(self) -> str:
        return str(get_adapter().clean_password(self.cleaned_data["password1"], self.user))
