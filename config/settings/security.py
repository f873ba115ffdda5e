import os
import secrets
import tempfile
from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_network

from common import limits
from config.environment import DATA, count, read, switch, words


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
    return path.read_text().strip()


SECRET_KEY = read("CARDHALL_SECRET_KEY", "", str) or _generated_key()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *read("CARDHALL_HOSTS", [], words)]
PROXIES = read("CARDHALL_PROXIES", 0, count(0))

SIGN_UP = read("CARDHALL_SIGN_UP", True, switch)
RATE_LIMITS = read("CARDHALL_RATE_LIMITS", True, switch)
WEBHOOK_ALLOW = read("CARDHALL_WEBHOOK_ALLOW", [], lambda text: [ip_network(w, strict=False) for w in words(text)])
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.BODY_BYTES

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
CORS_EXPOSE_HEADERS = ["retry-after"]
