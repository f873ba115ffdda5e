"""Reads a search as staff type or paste it."""

import re
from contextlib import suppress
from urllib.parse import unquote, urlsplit

from django.urls import Resolver404, resolve

_MOST_WORDS = 10
_HEADER = re.compile(r"(authorization:\s*)?bearer\s+", re.IGNORECASE)
_JOINING_WORDS = ("v", "vs", "vs.", "and", "&", "against")


def subject(typed: str) -> str:
    """The id or name in a pasted address, the key in a pasted header, or else the text itself."""
    text = typed.strip().strip("\"'“”")
    if header := _HEADER.match(text):
        return text[header.end() :]
    if "/" in text and " " not in text:
        with suppress(Resolver404, ValueError):
            address = text if "//" in text or text.startswith("/") else f"//{text}"
            path = unquote(urlsplit(address).path)
            arguments = resolve(path if path.startswith("/admin/") else path.rstrip("/")).kwargs
            found = next((str(arguments[name]) for name in ("id", "name", "object_id") if name in arguments), text)
            return found.replace("\0", "")
    return text


def words(text: str) -> list[str]:
    """Of "ada vs bob" or "ada, bob", the two names."""
    return [word for word in text.replace(",", " ").split() if word.lower() not in _JOINING_WORDS][:_MOST_WORDS]
