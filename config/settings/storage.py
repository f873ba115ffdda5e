from typing import Any

from runtime import service_urls
from runtime.environment import DATA, EMBEDDED_DATABASE, count, read

DATA_FOLDER = DATA

REDIS_URL, REDIS_TLS = read("REDIS_URL", ("", dict[str, Any]()), service_urls.redis)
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

_EMBEDDED: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": EMBEDDED_DATABASE}
_db = read("DATABASE_URL", _EMBEDDED, service_urls.database)
_given = _db["URL_OPTIONS"] = _db.get("OPTIONS", {})

# For the processes that have threads: see common/database/pool.py.
DATABASE_POOL: int | None = read("CARDHALL_DATABASE_POOL", None, count(0))
DATABASE_POOL_CHECKS = _db.get("CONN_HEALTH_CHECKS", False)

if "sqlite" in _db["ENGINE"]:
    _db |= {"OPTIONS": _SQLITE | _given}
else:
    _db |= {"ENGINE": "common.database.postgresql", "OPTIONS": _POSTGRESQL | _given, "CONN_HEALTH_CHECKS": True}

DATABASES = {"default": _db | {"CONN_MAX_AGE": 60}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
