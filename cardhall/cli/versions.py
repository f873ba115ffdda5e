"""Hosted bots: uploading code, and the versions that it becomes."""

import logging
import os
import time
from typing import Annotated

import typer

from cardhall.bots.fuel import describe_fuel
from cardhall.errors import KitError
from cardhall.online.client import Client, Json, Refused, path
from cardhall.rules import GAMES
from cardhall.wording import likeness

from .bots import BotName, bot_name
from .logins import Logins
from .options import JsonOption, KeyOption, ServerOption
from .output import minute, say, show_json, show_kit_log, show_table, warn

_POLL_SECONDS = 0.5
_SLOW_CHECK_SECONDS = 15


def upload(
    code: Annotated[str, typer.Argument(metavar="PATH", help="A .py, .zip or .wasm file, or a bot's folder.")],
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The bot's name, if not that of the file or folder.")
    ] = None,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="A name for this version.")] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the server's check.")] = True,
    server: ServerOption = None,
    key: KeyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Upload a bot for the server to run, so that it plays on with this machine off."""
    from cardhall.local.sandboxed import read_code  # wasmtime takes longer to load than most commands take to run

    code = f"{code}.py" if not os.path.exists(code) and os.path.isfile(f"{code}.py") else code
    packed, logins = read_code(code), Logins(server)
    name, client = bot_name(name or os.path.abspath(code)), logins.as_person(key)
    show_kit_log(logging.WARNING)
    _register_if_new(client, logins, name)
    version = client.upload(path("bots", name, "versions"), packed.filename, packed.data, label=label)
    if wait:
        warn(f"Uploaded version {version['number']} of {name}. The server is checking it.")
        version = _wait_for_check(client, name, version)
    if as_json:
        show_json(version)
    elif version["status"] != "rejected":
        say(_describe(name, version))
    if version["status"] == "rejected":
        raise KitError(
            f"Version {version['number']} of {name} was rejected, and changes nothing.\n{version['problem']}"
        )


def _register_if_new(client: Client, logins: Logins, name: str) -> None:
    """A bot's own key needs no bot registered: the server then says whether it may upload."""
    if client.get("/me")["kind"] == "bot" or name.lower() in (own["name"].lower() for own in client.pages("/bots")):
        return
    try:
        made = client.post("/bots", name=name)
    except Refused as problem:
        raise KitError(f"{name} can't be registered. {problem}\nChoose another name with --as NAME.") from None
    logins.save_bot(name, key=made["key"])
    warn(f"Registered {name} on {logins.server}.")


def _wait_for_check(client: Client, name: str, version: Json) -> Json:
    slow_at: float | None = time.monotonic() + _SLOW_CHECK_SECONDS
    while version["status"] == "checking":
        if slow_at and time.monotonic() > slow_at:
            slow_at = None
            warn(f"Still checking. It goes on if you press Ctrl-C, and `cardhall versions {name}` shows the result.")
        time.sleep(_POLL_SECONDS)
        version = client.call_with_retries("GET", path("bots", name, "versions", version["number"]))
    return version


def _describe(name: str, version: Json) -> str:
    if version["status"] == "checking":
        return f"Uploaded version {version['number']} of {name}. `cardhall versions {name}` shows how its check goes."
    ready = f"Version {version['number']} of {name} is ready, and plays {', '.join(version['games'])}."
    ready += f"\n{describe_fuel(version['fuel'])}" if version["fuel"] else ""
    ready += f"\n{likeness(version['plays_like'])}" if version["plays_like"] else ""
    if version["problem"]:
        failed = ", ".join(slug for slug in GAMES if slug not in version["games"]) or "the others"
        return f"{ready}\nIt won't play {failed}:\n{version['problem']}"
    return ready


def versions(bot: BotName, server: ServerOption = None, key: KeyOption = None, as_json: JsonOption = False) -> None:
    """List a bot's uploaded versions."""
    name = bot_name(bot)
    found = list(Logins(server).as_person(key).pages(path("bots", name, "versions")))
    if as_json:
        return show_json(found)
    rows = [
        (
            version["number"],
            version["label"],
            "in use" if version["in_use"] else version["status"],
            minute(version["created_at"]),
            ", ".join(version["games"]) or (version["problem"] or "").strip().rpartition("\n")[2][:100],
        )
        for version in found
    ]
    headings = ("Version", "Label", "Status", "Uploaded (UTC)", "Games")
    return show_table(headings, rows, f"None yet: `cardhall upload {name}.py`.")


def activate(
    bot: BotName,
    number: Annotated[int, typer.Argument(min=1, help="As `cardhall versions` lists it.")],
    server: ServerOption = None,
    key: KeyOption = None,
) -> None:
    """Go back to one of a bot's versions, for the matches dealt from now on."""
    name = bot_name(bot)
    Logins(server).as_person(key).post(path("bots", name, "versions", number, "activate"))
    say(f"{name} now plays as version {number}.")
