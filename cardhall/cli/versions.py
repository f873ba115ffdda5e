"""Hosted bots: uploading code, and the versions that it becomes."""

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
from .options import JsonOption
from .output import Columns, minute, say, show_json, show_list, warn

_POLL_SECONDS = 0.5


def upload(
    logins: Logins,
    code: Annotated[str, typer.Argument(metavar="PATH", help="A .py, .zip or .wasm file, or a bot's folder.")],
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The bot's name, if not that of the file or folder.")
    ] = None,
    label: Annotated[str | None, typer.Option(metavar="TEXT", help="A name for this version.")] = None,
    wait: Annotated[bool, typer.Option(help="Wait for the server's check.")] = True,
    as_json: JsonOption = False,
) -> None:
    """Upload a bot for the server to run, so that it plays on with this machine off."""
    from cardhall.local.sandboxed import read_code  # wasmtime takes longer to load than most commands take to run

    code = f"{code}.py" if not os.path.exists(code) and os.path.isfile(f"{code}.py") else code
    packed = read_code(code)
    name, client = bot_name(name or os.path.abspath(code)), logins.as_person()
    _register_if_new(client, logins, name)
    version = client.upload(path("bots", name, "versions"), packed.filename, packed.data, label=label)
    if wait:
        warn(f"Uploaded version {version['number']} of {name}. The server is checking it, even if you press Ctrl-C.")
    while wait and version["status"] == "checking":
        time.sleep(_POLL_SECONDS)
        version = client.get(path("bots", name, "versions", version["number"]), retry=True)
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


def versions(logins: Logins, name: BotName, as_json: JsonOption = False) -> None:
    """List a bot's uploaded versions."""
    found = logins.as_person().pages(path("bots", name, "versions"))
    columns: Columns = {
        "Version": "number",
        "Label": "label",
        "Status": lambda one: "in use" if one["in_use"] else one["status"],
        "Uploaded (UTC)": lambda one: minute(one["created_at"]),
        "Games": lambda one: ", ".join(one["games"]) or (one["problem"] or "").strip().rpartition("\n")[2][:100],
    }
    show_list(found, columns, f"None yet: `cardhall upload {name}.py`.", as_json)


def activate(
    logins: Logins, bot: BotName, number: Annotated[int, typer.Argument(min=1, help="As `cardhall versions` lists it.")]
) -> None:
    """Go back to one of a bot's versions, for the matches dealt from now on."""
    logins.as_person().post(path("bots", bot, "versions", number, "activate"))
    say(f"{bot} now plays as version {number}.")
