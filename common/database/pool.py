from django.conf import settings

from .postgresql.connection import Connection


def use(size: int, *, on_demand: bool = False) -> None:
    """For a process that has threads and never forks. Call it before the first query.

    With `on_demand` it keeps one connection, and opens the others only when they are wanted.

    It is not in the settings, because `cardhall serve` loads those once, for processes of both kinds.
    """
    database = settings.DATABASES["default"]
    size = size if settings.DATABASE_POOL is None else settings.DATABASE_POOL
    if size and "sqlite" in database["ENGINE"]:
        database["CONN_MAX_AGE"] = None  # each thread keeps its own
    elif size:
        pool = {"min_size": 1 if on_demand else size, "max_size": size, "timeout": 3, "reconnect_timeout": 2}
        database["OPTIONS"]["pool"] = pool | {"connection_class": Connection}
        database.update(CONN_MAX_AGE=0, CONN_HEALTH_CHECKS=settings.DATABASE_POOL_CHECKS)
