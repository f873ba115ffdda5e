"""Log lines, as JSON or plain text. Each says which request or task it belongs to, and none holds a secret."""

import logging
import re
import time
import traceback
from datetime import UTC, datetime
from typing import Any

import orjson

from cardhall.wording import printable
from common import log_context

REPEATS = "repeats"
"""Set in `extra` for an error that would come again each second."""

_EXTRAS = ("request_id", "match", "status", "ms")

# We log no header, body or query string. These catch what the text of an exception might let slip.
_SECRETS = re.compile(
    r"""
      (?:ch_)?[0-9a-fA-F]{24,}          # keys, seeds and invitation tokens
    | whsec_[A-Za-z0-9+/=]+             # webhook secrets
    | pbkdf2_\S+                        # password hashes
    | (?<=://)[^/\s]*(?=@)              # the password in an address
    | (?<=\?)\w+=\S*                    # the query of an address
    | (?<=Failing\ row\ contains\ ).*   # PostgreSQL quoting a whole row
    """,
    re.VERBOSE,
)


def _scrub(text: str) -> str:
    return _SECRETS.sub("[hidden]", text).encode(errors="backslashreplace").decode()


class JSONFormatter(logging.Formatter):
    def fields(self, record: logging.LogRecord) -> dict[str, Any]:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")[:-6] + "Z",
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _scrub(record.getMessage()),
            **log_context.about.get()(),
            **{name: record.__dict__[name] for name in _EXTRAS if name in record.__dict__},
        }
        if record.exc_info:
            fields["traceback"] = _scrub(self.formatException(record.exc_info))
        return fields

    def format(self, record: logging.LogRecord) -> str:
        return orjson.dumps(self.fields(record), default=str).decode()


class PlainFormatter(JSONFormatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = self.fields(record)
        head = [fields.pop("time"), fields.pop("level").upper(), f"{fields.pop('logger')}:", fields.pop("message")]
        frames = [f"  {line}" for line in fields.pop("traceback", "").splitlines()]
        line = " ".join(head + [f"{name}={value}" for name, value in fields.items()])
        return "\n".join(printable(each).replace("\n", r"\n") for each in [line, *frames])


class Repeats(logging.Filter):
    """Logs each kind of warning once in a while, since in an outage every request would give the same one.

    The same goes for Celery's own errors, and for an error that is marked with REPEATS.
    """

    SECONDS = 10

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[object, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        marked = getattr(record, REPEATS, False) or record.name.startswith(("celery.", "kombu."))
        if record.levelno != logging.WARNING and not marked:
            return True
        frames = traceback.walk_tb(record.exc_info[2]) if record.exc_info else ()
        kind = (record.pathname, record.lineno, *((frame.f_code, line) for frame, line in frames))
        now = time.monotonic()
        if now < self._quiet_until.get(kind, 0):
            return False
        self._quiet_until[kind] = now + self.SECONDS
        return True
