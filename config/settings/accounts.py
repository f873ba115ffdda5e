"""Signing up and logging in: mail, OpenID Connect, and how django-allauth is set up."""

from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator

from runtime import service_urls
from runtime.environment import URL, read, switch, wrong

SITE_URL = URL

_mail = read("EMAIL_URL", dict[str, object](), service_urls.email)
globals().update(_mail)  # EMAIL_HOST, EMAIL_PORT and so on
SENDS_MAIL = bool(_mail)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = read("CARDHALL_MAIL_FROM", f"Cardhall <cardhall@{urlsplit(URL).hostname or 'localhost'}>", str)
if SENDS_MAIL and not URL and "*" in read("CARDHALL_HOSTS", "", str):
    raise wrong("CARDHALL_URL", "set it, or else a visitor could choose the host in the links that are mailed.")


def _provider_url(text: str) -> str:
    """Plain HTTP would show the client's secret to the network, and let it forge a log-in."""
    try:
        URLValidator(["http", "https"] if urlsplit(text).hostname in ("localhost", "127.0.0.1") else ["https"])(text)
    except ValidationError:
        raise ValueError("give the provider's https address, such as https://login.example.edu.") from None
    return text.rstrip("/")


OIDC_URL = read("CARDHALL_OIDC_URL", "", _provider_url)
_client = {"client_id": read("CARDHALL_OIDC_CLIENT_ID", "", str), "secret": read("CARDHALL_OIDC_SECRET", "", str)}
OIDC_NAME = read("CARDHALL_OIDC_NAME", urlsplit(OIDC_URL).hostname or "", str)
if any(_settings := [OIDC_URL, *_client.values()]) and not all(_settings):
    raise wrong("CARDHALL_OIDC_URL", "it goes with CARDHALL_OIDC_CLIENT_ID and CARDHALL_OIDC_SECRET. Set all three.")
if OIDC_URL:
    _app = {"provider_id": "oidc", "name": OIDC_NAME, "settings": {"server_url": OIDC_URL}, **_client}
    SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [_app], "OAUTH_PKCE_ENABLED": True}}
else:
    OIDC_NAME = ""

SIGN_UP_BY_OIDC_ONLY = read("CARDHALL_SIGN_UP", "", str.lower) == "oidc"
SIGN_UP = not SIGN_UP_BY_OIDC_ONLY and read("CARDHALL_SIGN_UP", True, switch)
if SIGN_UP_BY_OIDC_ONLY and not OIDC_URL:
    raise wrong("CARDHALL_SIGN_UP", "oidc needs CARDHALL_OIDC_URL.")

LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "players.pages.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "players.pages.account_forms.LogIn",
    "signup": "players.pages.account_forms.SignUp",
    "reset_password": "players.pages.account_forms.AskForReset",
    "reset_password_from_key": "players.pages.account_forms.ResetPassword",
}
ACCOUNT_USER_MODEL_USERNAME_FIELD, ACCOUNT_USER_MODEL_EMAIL_FIELD = "name", None
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False  # a guest is logged in, and may still sign up
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_CHANGE_EMAIL = True  # one address each
ACCOUNT_PREVENT_ENUMERATION = "strict"  # so an address that someone has typed is still free for its owner to confirm
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_RATE_LIMITS = False  # ours hold across processes, and allow for a whole class at one address

SOCIALACCOUNT_ADAPTER = "players.pages.adapters.ProviderAdapter"
SOCIALACCOUNT_FORMS = {"signup": "players.pages.account_forms.ProviderSignUp"}
SOCIALACCOUNT_AUTO_SIGNUP = False  # people choose the name that the public will see
SOCIALACCOUNT_EMAIL_AUTHENTICATION_AUTO_CONNECT = True
SOCIALACCOUNT_LOGIN_ON_GET = True  # our Content-Security-Policy lets no form lead to another site
SOCIALACCOUNT_OPENID_CONNECT_URL_PREFIX = ""
