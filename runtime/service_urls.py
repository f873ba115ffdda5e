"""DATABASE_URL and REDIS_URL. An option in either works in every process, or is refused by name at the start."""

import re
import ssl
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

import environ
import psycopg
from django.core.exceptions import ImproperlyConfigured

from .environment import choice, switch

_DJANGO_SWITCHES = {"conn_health_checks", "disable_server_side_cursors"}
_LIBPQ_CHOICES = {
    "sslmode": ("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
    "target_session_attrs": ("any", "read-write", "primary"),
}
_NUMBERS = {"timeout", "connect_timeout", "prepare_threshold"}
_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_CERT_REQS = {"required": ssl.CERT_REQUIRED, "optional": ssl.CERT_OPTIONAL, "none": ssl.CERT_NONE}


def database(url: str) -> dict[str, Any]:
    """An entry for Django's DATABASES."""
    scheme = url.partition("://")[0]
    if scheme not in ("postgres", "postgresql", "sqlite"):
        raise ValueError("give an address that starts with postgresql:// or sqlite://.")
    try:
        config = dict(environ.Env.db_url_config(url))
        options = _options(url)
    except (ImproperlyConfigured, ValueError):
        raise ValueError("it is not of the form postgresql://USER:PASSWORD@HOST:PORT/NAME.") from None
    if config.get("NAME") in (None, "", ":memory:"):
        raise ValueError("it names no database: postgresql://USER:PASSWORD@HOST:PORT/NAME, or sqlite:////PATH.")

    if scheme == "sqlite":
        _refuse_others(options, {"timeout"}, "SQLite takes only timeout.")
    else:
        libpq = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
        known = libpq | _DJANGO_SWITCHES | {"assume_role", "prepare_threshold"}
        _refuse_others(options, known, "Cardhall manages its own connections, and takes libpq's, such as sslmode.")
    for name, value in options.items():
        try:
            if name in _DJANGO_SWITCHES:
                config[name.upper()] = switch(value)
            elif name in _LIBPQ_CHOICES:
                config["OPTIONS"][name] = choice(*_LIBPQ_CHOICES[name])(value)
            elif name in _NUMBERS and not (value.isascii() and value.isdigit()):
                raise ValueError(f"{value!r} is not a whole number.")
        except ValueError as error:
            raise ValueError(f"in its option {name}, {error}") from None
    return config


class RedisAddress(NamedTuple):
    url: str
    """Without its options, which Celery and redis-py would each read in their own way."""
    tls: dict[str, Any]
    """Arguments for redis-py. Empty without TLS."""


def redis(url: str) -> RedisAddress:
    scheme = url.partition("://")[0]
    if scheme not in ("redis", "rediss"):
        raise ValueError("give an address that starts with redis:// or rediss://.")
    try:
        parts, options = urlsplit(url), _options(url)
        sound = parts.port != 0 and re.fullmatch(r"/?\d*", parts.path) and not parts.fragment
    except ValueError:
        sound = False
    if not sound:
        raise ValueError("it is not of the form redis://:PASSWORD@HOST:PORT/NUMBER.")
    if scheme == "redis":
        _refuse_others(options, (), "Only a rediss:// address takes options, for its certificates.")
    return RedisAddress(url.partition("?")[0], _tls(options) if scheme == "rediss" else {})


def _tls(options: dict[str, str]) -> dict[str, Any]:
    known = ("ssl_cert_reqs", "ssl_check_hostname", *_TLS_FILES)
    _refuse_others(options, known, f"It takes {', '.join(known)}.")
    level = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if level not in _CERT_REQS:
        raise ValueError(f"its option ssl_cert_reqs is not one of {', '.join(_CERT_REQS)}.")
    files = {name: options[name] for name in _TLS_FILES if name in options}
    for name, file in files.items():
        if not Path(file).is_file():
            raise ValueError(f"its option {name} names {file}, which is not a file.")
    check_hostname = level != "none" and switch(options.get("ssl_check_hostname", "on"))
    return {"ssl_cert_reqs": _CERT_REQS[level], "ssl_check_hostname": check_hostname, **files}


def _options(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def _refuse_others(options: Iterable[str], known: Collection[str], advice: str) -> None:
    for name in options:
        if name not in known:
            # With an unescaped ? in the password, the "option" is the rest of the password.
            shown = f"the option {name}" if re.fullmatch(r"\w+", name) else "what follows the question mark"
            raise ValueError(f"take out {shown}. {advice}")
