from typing import Any

from runtime import service_urls
from runtime.environment import DATA, EMBEDDED_DATABASE, count, read

DATA_FOLDER = DATA

REDIS_URL, REDIS_TLS = read("REDIS_URL", service_urls.RedisAddress("", {}), service_urls.redis)
# In seconds. It is short because a request may be waiting, and nothing is lost by doing without Redis.
REDIS_TIMEOUT = 0.5

# IMMEDIATE takes the write lock when a transaction begins. FULL makes an answered move survive a power cut, and on
# macOS that needs fullfsync too, since its plain fsync leaves data in the drive's cache.
_SQLITE = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 15,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
    "PRAGMA journal_size_limit=67108864",
}
# Only the statements of common.sql are ever prepared, and not behind a pooler.
_POSTGRESQL: dict[str, Any] = {"connect_timeout": 3, "prepare_threshold": 1}
# Set by the processes that have threads and never fork: web, and the webhook worker.
_POOL = read("CARDHALL_DATABASE_POOL", 0, count(0))

_EMBEDDED: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": EMBEDDED_DATABASE}
_db = read("DATABASE_URL", _EMBEDDED, service_urls.database)
_given = _db["URL_OPTIONS"] = _db.get("OPTIONS", {})
if "sqlite" in _db["ENGINE"]:
    _db |= {"OPTIONS": _SQLITE | _given, "CONN_MAX_AGE": None if _POOL else 60}
else:
    _db["ENGINE"] = "common.database.postgresql"
    if _POOL:
        _pool = {"min_size": _POOL, "max_size": _POOL, "timeout": 3, "reconnect_timeout": 2}
        _db |= {"OPTIONS": _POSTGRESQL | {"pool": _pool} | _given}
    else:
        _db |= {"OPTIONS": _POSTGRESQL | _given, "CONN_MAX_AGE": 60, "CONN_HEALTH_CHECKS": True}

DATABASES = {"default": _db}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
