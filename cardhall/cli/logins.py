"""Saved keys: a person's and its bots', for each server. A key is only ever sent to the server that it came from."""

import json
import os
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall.errors import KitError
from cardhall.online.client import Client, Refused, server_address

from .options import OptionGroup
from .output import warn

DEFAULT_SERVER = "http://127.0.0.1:8000"

ServerOption = Annotated[
    str | None,
    typer.Option(
        envvar="CARDHALL_SERVER", metavar="URL", help="By default, where you last logged in, or else this machine."
    ),
]
KeyOption = Annotated[
    str | None, typer.Option("--key", envvar="CARDHALL_KEY", metavar="KEY", help="By default, the saved one.")
]


def logins_file() -> Path:
    return Path(os.environ.get("CARDHALL_CONFIG") or typer.get_app_dir("cardhall")) / "logins.json"


class Logins(OptionGroup):
    """What is saved for one server: the one given, or else that of the last login. A key that is given comes first."""

    def __init__(self, server: ServerOption = None, key: KeyOption = None) -> None:
        self.given_server, self.given_key = server, key

    @cached_property
    def server(self) -> str:
        return server_address(self.given_server or _read().get("server") or DEFAULT_SERVER)

    @property
    def _saved(self) -> dict[str, Any]:
        """Read only when needed, and afresh, since another command may have saved a key meanwhile."""
        return dict(_read()["servers"].get(self.server, {}))

    @property
    def person(self) -> str | None:
        return self._saved.get("name")

    def bot(self, name: str) -> dict[str, str]:
        """Its `key` and `webhook_secret`, as far as they are saved."""
        return dict(self._saved.get("bots", {}).get(name.lower(), {}))

    def bot_key(self, name: str) -> str | None:
        return self.given_key or self.bot(name).get("key")

    def anyone(self) -> Client:
        return Client(self.server)

    def whoever(self) -> Client:
        """For what anyone may read, but where a key shows more. A key that no longer works is left out."""
        client = Client(self.server, self.given_key or self._saved.get("key"))
        try:
            if client.key:
                client.get("/me")
        except Refused:
            warn("Your key no longer works, so this shows only what anyone may see.")
            return self.anyone()
        return client

    def as_person(self) -> Client:
        if not (key := self.given_key or self._saved.get("key")):
            raise KitError(
                f"You are not logged in to {self.server}. Run `cardhall signup NAME` or `cardhall login NAME`."
            )
        return Client(self.server, key)

    def as_bot(self, name: str) -> Client:
        if not (key := self.bot_key(name)):
            others = ", ".join(self._saved.get("bots", ()))
            choice = f", or --as to play as one of: {others}" if others else ""
            raise KitError(
                f"No key is saved for a bot named {name} on {self.server}. "
                f"Run `cardhall register {name}`, or give --key{choice}."
            )
        return Client(self.server, key)

    def for_bot(self, name: str) -> Client:
        """For what either a bot or its owner may do."""
        return self.as_bot(name) if self.bot_key(name) else self.as_person()

    def save_person(self, name: str, key: str, *, made_here: bool) -> None:
        self._write(self._saved | {"name": name, "key": key, "made_here": made_here}, make_default=True)

    def save_bot(self, name: str, **secrets: str) -> None:
        saved = self._saved
        saved.setdefault("bots", {})[name.lower()] = self.bot(name) | secrets
        self._write(saved)

    def forget(self) -> dict[str, Any]:
        forgotten = self._saved
        self._write({})
        return forgotten

    def _write(self, login: dict[str, Any], make_default: bool = False) -> None:
        saved = _read()
        saved["servers"][self.server] = login
        if make_default or "server" not in saved:
            saved["server"] = self.server
        file = logins_file()
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # A temporary file is owner-only from its first byte, and a crash can't leave half of the keys.
        with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:
            json.dump(saved, draft, indent=2)
        os.replace(draft.name, file)


def _read() -> dict[str, Any]:
    file = logins_file()
    try:
        saved: dict[str, Any] = json.loads(file.read_bytes())
        if all(isinstance(login, dict) for login in saved["servers"].values()):
            return saved
    except FileNotFoundError:
        return {"servers": {}}
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise KitError(f"{file} is damaged. Mend it, or move it away and log in again.")
