"""Signing up and logging in."""

import hashlib
import os
import secrets
import sys
import time
from typing import Annotated

import typer

from cardhall.errors import KitError
from cardhall.online.client import Client, Refused

from .logins import Logins, ServerOption, logins_file
from .options import JsonOption
from .output import say, show_json, warn

_APPROVAL_SECONDS = 600


def signup(name: Annotated[str, typer.Argument(help="Your name on the server.")], server: ServerOption = None) -> None:
    """Make an account on a server, and log in to it."""
    logins = Logins(server)
    _log_in(logins, "/users", name, twice=True)
    say(f"Welcome to {logins.server}, {logins.person}. Your key is saved in {logins_file()}.")


def login(
    name: Annotated[
        str | None, typer.Argument(help="Your name on the server. Leave it out to use your browser.")
    ] = None,
    server: ServerOption = None,
    key: Annotated[
        str | None, typer.Option("--key", metavar="KEY", help="Save a key that you have, yours or a bot's.")
    ] = None,
) -> None:
    """Save a key for a server, so that other commands need neither --server nor --key."""
    logins = Logins(server)
    if key:
        player = Client(logins.server, key).get("/me")
        name = player["name"]
        if player["kind"] == "bot":
            logins.save_bot(player["name"], key=key.strip())
        else:
            logins.save_person(player["name"], key.strip(), made_here=False)
    elif name:
        _log_in(logins, "/keys", name)
    else:
        name = _log_in_through_browser(logins)
    say(f"Logged in to {logins.server} as {name}. The key is saved in {logins_file()}.")


def logout(server: ServerOption = None) -> None:
    """Delete the keys saved for a server, your bots' included, and revoke the one that logging in made."""
    logins = Logins(server)
    saved = logins.forget()
    say(f"Deleted the keys for {logins.server}." if saved else f"No keys are saved for {logins.server}.")
    if saved.get("made_here"):  # a key that was given with --key may be in use elsewhere
        _revoke(Client(logins.server, saved["key"]), hint=saved["key"][:9])


def whoami(logins: Logins, as_json: JsonOption = False) -> None:
    """Show which server and player the other commands will use."""
    client = logins.as_person()
    player = client.get("/me")
    if as_json:
        show_json(player)
    else:
        say(f"{player['name']} on {client.server}")


def _revoke(client: Client, hint: str) -> None:
    try:
        for key_id in [key["id"] for key in client.pages("/keys") if key["hint"] == hint]:
            client.call("DELETE", f"/keys/{key_id}")
            say(f"Revoked the key {hint}.")
    except KitError as problem:
        if not (isinstance(problem, Refused) and problem.code == "not_authenticated"):
            warn(f"{problem}\nThe key {hint} was not revoked. Revoke it at {client.server}/account.")


def _log_in(logins: Logins, route: str, name: str, twice: bool = False) -> None:
    client = logins.anyone()
    client.get("/games")  # a wrong address should show before a password is typed, or sent to it
    made = client.post(route, name=name, password=_password(twice))
    logins.save_person(made["name"], made["key"], made_here=True)


def _log_in_through_browser(logins: Logins) -> str:
    """The key is made here, and the link holds only its hash. It starts to work once the person approves it."""
    logins.anyone().get("/games")
    key = "ch_" + secrets.token_hex(32)
    link = f"{logins.server}/account/keys/approve?hint={key[:9]}&digest={hashlib.sha256(key.encode()).hexdigest()}"
    typer.echo(f"Open this link in a browser on any device, and check that the page shows {key[:9]}:\n\n{link}\n")
    if sys.stdout.isatty():
        typer.launch(link)
    client, give_up = Client(logins.server, key), time.monotonic() + _APPROVAL_SECONDS
    while time.monotonic() < give_up:
        try:
            name: str = client.get("/me")["name"]
        except Refused as refusal:
            if refusal.code != "not_authenticated":
                raise
            time.sleep(1)
        else:
            logins.save_person(name, key, made_here=True)
            return name
    raise KitError("The link was not approved within ten minutes. Run `cardhall login` again.")


def _password(twice: bool) -> str:
    """Never an argument, which would show in the process list and the shell's history."""
    if password := os.environ.get("CARDHALL_PASSWORD"):
        return password
    if sys.stdin.isatty():
        return str(typer.prompt("Password", hide_input=True, confirmation_prompt=twice))
    if password := sys.stdin.readline().rstrip("\r\n"):
        return password
    raise KitError("No password was given. Type it at a terminal, pipe it in, or set CARDHALL_PASSWORD.")
