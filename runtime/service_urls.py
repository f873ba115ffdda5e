"""DATABASE_URL, REDIS_URL and EMAIL_URL. An option works in every process, or is refused by name at the start."""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import environ
import psycopg

from .environment import switch

_DJANGO_SWITCHES = {"conn_health_checks", "disable_server_side_cursors"}
_TLS_FILES = {"ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}
_POSTGRESQL = "postgresql://USER:PASSWORD@HOST:PORT/NAME"
_SMTP = "smtp+tls://USER:PASSWORD@HOST:PORT"
_REDIS = "redis://:PASSWORD@HOST:PORT/NUMBER"


def database(url: str) -> dict[str, Any]:
    """An entry for Django's DATABASES."""
    if url.startswith("sqlite://"):
        options = _options(url, "sqlite:////PATH", r"sqlite://[^/]*/(?!:memory:).+", {"timeout"})
    else:
        libpq = {option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults()}
        known = libpq | _DJANGO_SWITCHES | {"assume_role", "prepare_threshold"}
        options = _options(url, _POSTGRESQL, r"postgres(ql)?://([^/#]*@)?[^/#@]*/[^#@]+", known)
    try:
        config = dict(environ.Env.db_url_config(url))
    except ValueError:
        raise ValueError(f"it is not of the form {_POSTGRESQL}.") from None
    for name in options.keys() & {"timeout", "connect_timeout", "prepare_threshold"}:
        if not isinstance(config["OPTIONS"][name], int):
            raise ValueError(f"its option {name} is not a whole number.")
    return config | {name.upper(): switch(options[name]) for name in options.keys() & _DJANGO_SWITCHES}


def redis(url: str) -> tuple[str, dict[str, Any]]:
    """The address without its options, which Celery and redis-py would read differently, and the arguments for TLS."""
    uses_tls = url.startswith("rediss://")
    known = {"ssl_cert_reqs", "ssl_check_hostname", *_TLS_FILES} if uses_tls else set()
    options = _options(url, _REDIS, r"rediss?://([^/#]*@)?(\[.+\]|[^/#@:]*)(:\d+)?(/\d*)?", known)
    for name in options.keys() & _TLS_FILES:
        if not Path(options[name]).is_file():
            raise ValueError(f"its option {name} names {options[name]}, which is not a file.")
    level = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if level not in ("required", "optional", "none"):
        raise ValueError("its option ssl_cert_reqs is not required, optional or none.")
    check_hostname = level != "none" and switch(options.get("ssl_check_hostname", "on"))
    tls = {**options, "ssl_cert_reqs": level, "ssl_check_hostname": check_hostname}
    return url.partition("?")[0], tls if uses_tls else {}


def email(url: str) -> dict[str, Any]:
    """Django's EMAIL_ settings."""
    _options(url, _SMTP, r"smtp(\+tls|\+ssl)?://([^/#]*@)?(\[.+\]|[^/#@:]+)(:\d+)?/?", ())
    config = dict(environ.Env.email_url_config(url))
    usual_port = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[url.partition(":")[0]]
    if config["EMAIL_HOST_PASSWORD"] and url.startswith("smtp:"):
        raise ValueError("smtp:// would send its password unencrypted. Use smtp+tls:// or smtp+ssl://.")
    return config | {"EMAIL_PORT": config["EMAIL_PORT"] or usual_port}


def _options(url: str, form: str, pattern: str, known: Collection[str]) -> dict[str, str]:
    """What follows the question mark. No error here quotes the address, since it holds a password."""
    options = dict(parse_qsl(urlsplit(url).query, keep_blank_values=True))
    # A URL parser would take the rest of a password with a bare / ? or # for the host, the name or an option.
    if not re.fullmatch(pattern, url.partition("?")[0]) or not all(map(str.isidentifier, options)):
        raise ValueError(f"it is not of the form {form}. In a password, write / as %2F, ? as %3F and # as %23.")
    for name in options.keys() - known:
        raise ValueError(f"take out the option {name}. docs/settings.md lists the options that it may have.")
    return {name: value for name, value in options.items() if value}
