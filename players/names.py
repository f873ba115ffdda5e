"""People and bots share one set of names, compared without regard to case and never used twice."""

import hashlib
import re

from common.errors import Invalid

HOUSE_PREFIX = "house:"
_PATTERN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{1,31}")
_RESERVED = ("me", "open", "house")


def handle(typed: str) -> str:
    """The form in which names are compared."""
    return "".join(typed.split()).lower()


def tombstone(name: str) -> str:
    """Keeps a deleted person's name from being taken, without keeping the name."""
    return "#" + hashlib.sha256(handle(name).encode()).hexdigest()[:32]


def check(typed: str) -> str:
    name = typed.strip()
    if not _PATTERN.fullmatch(name):
        raise Invalid({"name": "Use 2 to 32 letters, digits, hyphens or underscores, starting with a letter or digit."})
    if name.lower() in _RESERVED:
        raise Invalid({"name": f"{name!r} is reserved. Choose another name."})
    return name
