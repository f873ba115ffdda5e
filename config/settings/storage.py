import re
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

from runtime.environment import EMBEDDED_DATABASE, count, read

# IMMEDIATE makes a transaction the lock; FULL makes an answered move survive a power cut.
_SQLITE = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 15,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
}
# Only the statements of common.sql are ever prepared.
_POSTGRESQL: dict[str, Any] = {"connect_timeout": 3, "prepare_threshold": 1}


def _database(url: str) -> dict[str, Any]:
    if url.partition("://")[0] not in ("postgres", "postgresql", "sqlite"):
        raise ValueError("give an address that starts with postgresql:// or sqlite://.")
    try:
        database = dict(environ.Env.db_url_config(url))
    except (ImproperlyConfigured, ValueError):
        raise ValueError("it is not of the form postgresql://USER:PASSWORD@HOST:PORT/NAME.") from None
    if database.get("NAME") in (None, "", ":memory:"):
        raise ValueError("it names no database: postgresql://USER:PASSWORD@HOST:PORT/NAME, or sqlite:////PATH.")
    return database


def _redis(url: str) -> str:
    if url.partition("://")[0] not in ("redis", "rediss"):
        raise ValueError("give an address that starts with redis:// or rediss://.")
    try:
        parts = urlsplit(url)
        sound = parts.port != 0 and re.fullmatch(r"/?\d*", parts.path)
    except ValueError:
        sound = False
    if not sound:
        raise ValueError("it is not of the form redis://:PASSWORD@HOST:PORT/NUMBER.")
    return url


REDIS_URL = read("REDIS_URL", "", _redis)
# Set by the processes that have threads and never fork: web, and the webhook worker.
_POOL = read("CARDHALL_DATABASE_POOL", 0, count(0))

_EMBEDDED: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": EMBEDDED_DATABASE}
_db = read("DATABASE_URL", _EMBEDDED, _database)
_given = _db.get("OPTIONS", {})
if "sqlite" in _db["ENGINE"]:
    _db |= {"OPTIONS": _SQLITE | _given, "CONN_MAX_AGE": None if _POOL else 60}
elif _POOL:
    _pool = {"min_size": _POOL, "max_size": _POOL, "timeout": 3, "reconnect_timeout": 2}
    _db |= {"OPTIONS": _POSTGRESQL | {"pool": _pool} | _given}
else:
    _db |= {"OPTIONS": _POSTGRESQL | _given, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}

DATABASES = {"default": _db}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
