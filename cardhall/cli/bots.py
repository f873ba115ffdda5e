"""Writing a bot, registering it and putting it online."""

import itertools
import logging
import os
import re
import shlex
import signal
from contextlib import closing, suppress
from importlib import resources
from pathlib import Path
from typing import Annotated, Literal

import typer

from cardhall.bots.runners.processes import RunSettings
from cardhall.errors import KitError
from cardhall.local.loading import load_bot
from cardhall.local.specs import read_spec
from cardhall.online.bot_session import BotSession
from cardhall.online.client import Client, Refused, path
from cardhall.online.polling import Poller
from cardhall.online.webhook import WebhookServer
from cardhall.starters import STARTERS, Starter

from .logins import Logins, logins_file
from .options import JsonOption, LimitOption, MoveSecondsOption, SandboxOption
from .output import Columns, say, show_list

logger = logging.getLogger(__name__)

Accepts = Literal["owner", "anyone"]
Language = Literal["python", "c", "rust", "go", "js"]


def bot_name(typed: str) -> str:
    """A bot goes by the name of its file or folder, so either may be typed."""
    return re.sub(r"\.(py|wasm|zip)$", "", Path(typed.strip()).name)


BotName = Annotated[str, typer.Argument(metavar="BOT", callback=bot_name, help="The bot's name, or its file.")]


def new(
    name: Annotated[str, typer.Argument(help="The bot's name.")],
    language: Annotated[Language, typer.Option(case_sensitive=False, help="What to write it in.")] = "python",
) -> None:
    """Write a small working bot for every game: NAME.py, or in another language the folder NAME."""
    if not re.fullmatch("[A-Za-z0-9][A-Za-z0-9_-]{1,31}", bot_name(name)):
        raise KitError(f"A bot's name is 2 to 32 letters, digits, - or _, and starts with neither sign; not {name!r}.")
    python = language == "python"
    made = Path(name.strip()).with_name(bot_name(name) + (".py" if python else ""))
    if os.path.lexists(made):
        raise KitError(f"{made} is there already, and was left as it is.")
    if python:
        made.write_bytes(resources.files("cardhall.bots").joinpath("starter.py").read_bytes())
        say(f"Wrote {made}. See how it does:\n\n  cardhall arena {made} house:eager")
    else:
        _write_starter(made, STARTERS[language])


def _write_starter(folder: Path, starter: Starter) -> None:
    folder.mkdir()
    for name, content in starter.files().items():
        (folder / name).write_bytes(content)
    steps = [f"cd {shlex.quote(str(folder))}", starter.build, "cardhall arena . house:eager", "cardhall upload ."]
    say("\n  ".join([f"Wrote a bot in {starter.title}. Build it, see how it does, and upload it:\n", *steps]))


def register(
    logins: Logins,
    name: BotName,
    version: Annotated[str | None, typer.Option(metavar="LABEL", help="Recorded on each seat that it takes.")] = None,
    accepts: Annotated[Accepts | None, typer.Option(case_sensitive=False, help="Who may challenge it.")] = None,
    max_matches: Annotated[int | None, typer.Option(metavar="N", help="The most that it is given at once.")] = None,
    webhook_url: Annotated[str | None, typer.Option(metavar="URL", help="Where to call it; '' to poll.")] = None,
    hosted: Annotated[bool | None, typer.Option(help="Whether the server plays its uploaded code.")] = None,
    ladder: Annotated[bool | None, typer.Option(help="Whether the server finds it rated matches.")] = None,
    new_key: Annotated[bool, typer.Option("--new-key", help="Replace its key. The old one stops working.")] = False,
) -> None:
    """Register a bot and save its key, or change the settings of one that you have."""
    client = logins.as_person()
    given = {"version": version, "accepts": accepts, "max_matches": max_matches, "webhook_url": webhook_url}
    given |= {"hosted": hosted, "ladder": ladder}
    settings = {setting: value for setting, value in given.items() if value is not None}
    try:
        reply, done = client.post("/bots", name=name, **settings), "Registered"
    except Refused:
        if name.lower() not in (own["name"].lower() for own in client.pages("/bots")):
            raise
        reply, done = client.call("PATCH", path("bots", name), settings), "Updated"
        if new_key:
            reply |= client.post(path("bots", name, "key"))
    say(f"{done} {reply['name']} on {logins.server}.")
    secrets = {field: reply[field] for field in ("key", "webhook_secret") if reply.get(field)}
    for field, secret in secrets.items():
        say(f"  {field.replace('_', ' ')}: {secret}")
    if secrets:
        logins.save_bot(name, **secrets)
        say(f"Saved in {logins_file()}. Put it online with:\n")
        say(f"  cardhall run {name}.py{' --webhook' if reply.get('webhook_url') else ''}")
    elif "key" not in logins.bot(name):
        say("Its key is not saved here. Save it with `cardhall login --key KEY`, or replace it with --new-key.")


def bots(logins: Logins, as_json: JsonOption = False) -> None:
    """List your bots."""
    columns: Columns = {
        "Bot": "name",
        "Version": "version",
        "Online": "online",
        "Accepts": "accepts",
        "Plays by": lambda bot: "hosted" if bot["hosted"] else bot["webhook_url"] or "polling",
    }
    show_list(logins.as_person().pages("/bots"), columns, "None yet: `cardhall upload PATH`.", as_json)


def incidents(logins: Logins, bot: BotName, limit: LimitOption = 20, as_json: JsonOption = False) -> None:
    """See what went wrong for a bot: errors, timeouts, illegal actions and failed webhook calls."""
    found = list(itertools.islice(logins.for_bot(bot).pages(path("bots", bot, "incidents")), limit))
    columns: Columns = {
        "When (UTC)": lambda item: item["at"][:19].replace("T", " "),
        "Kind": "kind",
        "Match": "match",
        "Detail": lambda item: item["detail"].strip().rpartition("\n")[2],
    }
    show_list(found, columns, f"Nothing has gone wrong for {bot}.", as_json)
    details = (item["detail"].strip() for item in found)
    if not as_json and (traceback := next((detail for detail in details if "\n" in detail), None)):
        say(f"\nThe latest traceback (--json has them all):\n{traceback}")


def run(
    logins: Logins,
    file: Annotated[str, typer.Argument(metavar="BOT", help="A file, a folder, cmd:PROGRAM or house:NAME.")],
    name: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="The registered bot to play as, if not the file's name.")
    ] = None,
    matches: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop when this many have ended.")] = None,
    threads: Annotated[
        int | None, typer.Option(min=1, max=256, metavar="N", help="Matches to think about at once: 8, or 64 for cmd:.")
    ] = None,
    webhook: Annotated[bool, typer.Option("--webhook", help="Wait for the server's calls; don't poll.")] = False,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Where the webhook listens.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The webhook's port.")] = 8080,
    secret: Annotated[
        str | None,
        typer.Option("--secret", envvar="CARDHALL_WEBHOOK_SECRET", metavar="SECRET", help="By default, the saved one."),
    ] = None,
    move_seconds: MoveSecondsOption = None,
    sandbox: SandboxOption = False,
) -> None:
    """Put a bot online and play all its matches, until Ctrl-C."""
    spec = read_spec(file)
    name = bot_name(name or spec.name)
    # A program's hang holds up every match of its process, so each match gets its own. They start only when needed.
    threads = threads or (64 if spec.kind == "program" else 8)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    bot = load_bot(spec, RunSettings(move_seconds, threads, debuggable=True, print_to_stderr=False, sandbox=sandbox))
    with closing(BotSession(bot, threads, logins.bot_key(name))) as session, suppress(KeyboardInterrupt):
        if webhook:
            _serve_webhook(logins, name, secret, session, (host, port), matches)
        else:
            _poll(logins.as_bot(name), session, matches)


def _poll(client: Client, session: BotSession, matches: int | None) -> None:
    player = client.get("/me", retry=True)
    if player["kind"] != "bot":
        logger.warning("This key is a person's, so the bot will play %s's own matches.", player["name"])
    elif client.get(path("bots", player["name"]), retry=True)["hosted"]:
        name = player["name"]
        raise KitError(f"The server plays {name}'s uploaded code. To run it here: cardhall register {name} --no-hosted")
    client.call("POST", "/play", {"limit": 1}, retry=True)  # so that it is online by the time that we say so
    logger.info("%s is online at %s, waiting for matches. Ctrl-C stops it.", player["name"], client.server)
    Poller(client, session).run(matches)


def _serve_webhook(
    logins: Logins, name: str, secret: str | None, session: BotSession, at: tuple[str, int], matches: int | None
) -> None:
    if not (secret := secret or logins.bot(name).get("webhook_secret")):
        raise KitError(
            f"A webhook needs its secret. Run `cardhall register {name} --webhook-url URL`, or give --secret."
        )
    client = logins.as_bot(name) if logins.bot_key(name) else None
    with WebhookServer(*at, secret, session, client) as listener:
        logger.info("%s is listening on %s:%d. Ctrl-C stops it.", name, at[0], listener.server_address[1])
        listener.run(matches)
