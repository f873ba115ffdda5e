import sys

from runtime.environment import choice, read

from .base import OUR_APPS

_FORMATTERS = {"json": "runtime.logs.JSONFormatter", "plain": "runtime.logs.PlainFormatter"}
_format = read("CARDHALL_LOG_FORMAT", "plain" if sys.stderr.isatty() else "json", choice(*_FORMATTERS))
_level = read("CARDHALL_LOG_LEVEL", "warning", choice("info", "warning", "error")).upper()

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"ours": {"()": _FORMATTERS[_format]}},
    "filters": {
        "repeats": {"()": "runtime.logs.Repeats"},
        # A 503 has its reason logged where it is found, rather than for each request.
        "not_busy": {"()": lambda: lambda record: getattr(record, "status_code", None) != 503},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "ours", "filters": ["repeats"]}},
    # Libraries never go below warnings: httpx, for one, would log each webhook's address.
    "root": {"handlers": ["console"], "level": "WARNING" if _level == "INFO" else _level},
    "loggers": {
        **{name: {"level": _level} for name in OUR_APPS},
        "celery.app.trace": {"level": "CRITICAL"},  # our base task logs each failure, and says which match it was
        "django": {"handlers": [], "level": "NOTSET"},
        "django.request": {"level": "ERROR", "filters": ["not_busy"]},
    },
}
