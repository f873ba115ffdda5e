import os
import secrets
import tempfile
from contextlib import suppress
from datetime import timedelta
from ipaddress import IPv4Network, IPv6Network, ip_network
from urllib.parse import urlsplit

from django.http.request import split_domain_port

from common import limits
from runtime.environment import DATA, URL, count, origin, read, secret, switch, words, wrong

_KEY_LENGTH = 50


def _generated_key() -> str:
    path = DATA / "secret-key"
    if not path.exists():
        # Linked into place whole, and owner-only, so that processes starting together agree on it.
        with tempfile.NamedTemporaryFile("w", dir=DATA) as draft:
            draft.write(secrets.token_urlsafe(48))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    try:
        if path.stat().st_mode & 0o077:  # as after a careless copy
            path.chmod(0o600)
        return secret(_KEY_LENGTH)(path.read_text().strip())
    except (OSError, ValueError):
        raise wrong("CARDHALL_DATA", f"{path} is damaged, or another user's. Delete it to get a new key.") from None


def _hosts(text: str) -> list[str]:
    for host in words(text):
        if host != "*" and split_domain_port(host)[0] != host.lower().removesuffix("."):
            raise ValueError(f"{host!r} is not a host name. Leave out the scheme and the port.")
    return words(text)


def _networks(text: str) -> list[IPv4Network | IPv6Network]:
    return [ip_network(word, strict=False) for word in words(text)]


SECRET_KEY = read("CARDHALL_SECRET_KEY", "", secret(_KEY_LENGTH)) or _generated_key()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *read("CARDHALL_HOSTS", _hosts(""), _hosts)]
METRICS_TOKEN = read("CARDHALL_METRICS_TOKEN", "", secret(16))
# These answer over plain HTTP and under any host name, since they are called from inside.
PROBES = ("healthz", "readyz", "metrics")

_scheme, _site, *_ = urlsplit(URL)
PROXIES = read("CARDHALL_PROXIES", int(_scheme == "https"), count(0))
PROXY_CHECK = read("CARDHALL_PROXY_CHECK", "", origin)
if URL:
    ALLOWED_HOSTS.append(split_domain_port(_site)[0])
    CSRF_TRUSTED_ORIGINS = [URL]
if _scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, _site
    SECURE_REDIRECT_EXEMPT = [f"^{name}$" for name in PROBES]
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SILENCED_SYSTEM_CHECKS = ["security.W021"]  # asks for HSTS preload, which takes months to undo

RATE_LIMITS = read("CARDHALL_RATE_LIMITS", True, switch)
WEBHOOK_ALLOW = read("CARDHALL_WEBHOOK_ALLOW", _networks(""), _networks)
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.FORM_FIELDS

LOGIN_URL = "login"
CSRF_FAILURE_VIEW = "common.pages.security.csrf_failure"
AUTH_USER_MODEL = "players.Player"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

# By name and address together, so that a guesser can't lock the real owner out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_ENABLED = RATE_LIMITS
AXES_FAILURE_LIMIT = limits.WRONG_PASSWORDS.most
AXES_COOLOFF_TIME = timedelta(seconds=limits.WRONG_PASSWORDS.seconds)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_CLIENT_IP_CALLABLE = "common.rates.client_address"
AXES_USERNAME_CALLABLE = "players.lockout.guessed_name"
AXES_LOCKOUT_CALLABLE = "players.lockout.locked_out"

# Without credentials, so another site's script can use a key but never our cookie.
CORS_URLS_REGEX = r"^/api/"
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_HEADERS = ["authorization", "content-type", "idempotency-key", "last-event-id"]
CORS_EXPOSE_HEADERS = ["retry-after", "x-request-id"]
