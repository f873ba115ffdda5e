"""Tournaments: finding, entering, hosting and following them."""

import itertools
import logging
import time
from typing import Annotated

import typer

from cardhall.kit.client import Client, Json, Refused, path
from cardhall.kit.errors import KitError
from cardhall.rules import get_game

from .bots import BotName, bot_name
from .logins import Logins
from .options import (
    DEFAULT_GAME,
    GameFilter,
    GameOption,
    JsonOption,
    KeyOption,
    LimitOption,
    RuleOptions,
    ServerOption,
    game_slug,
    read_pairs,
)
from .output import say, show_json, show_kit_log, show_table

_SEARCHED_BY_NAME = 500
_VERDICTS = {"h1": "{} is better than {}.", "h0": "{} is not clearly better than {}.", None: "Undecided."}

Tournament = Annotated[str, typer.Argument(help="Its id or its name.")]
CodeOption = Annotated[str | None, typer.Option(metavar="TEXT", help="The entry code of a private tournament.")]
ScheduleOption = Annotated[bool, typer.Option("--schedule", help="It is a schedule: this is for all its tournaments.")]


def tournaments(
    game: GameFilter = None,
    status: Annotated[str | None, typer.Option(metavar="WORD", help="open, running, finished or cancelled.")] = None,
    limit: LimitOption = 20,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """List tournaments, newest first."""
    listed = Logins(server).anyone().pages("/tournaments", game=game_slug(game), status=status)
    found = list(itertools.islice(listed, limit))
    if as_json:
        return show_json(found)
    rows = [(one["id"], one["name"], one["game"], one["format"], one["status"], _progress(one)) for one in found]
    return show_table(("Id", "Name", "Game", "Format", "Status", "Played"), rows, "None. `cardhall host` makes one.")


def schedules(server: ServerOption = None, as_json: JsonOption = False) -> None:
    """List the tournaments that recur. `enter --schedule` puts a bot in every run of one."""
    found = list(Logins(server).anyone().pages("/schedules"))
    if as_json:
        return show_json(found)
    rows = [(one["id"], one["name"], one["tournament"]["game"], f"{one['when']} ({one['timezone']})") for one in found]
    return show_table(("Id", "Name", "Game", "When"), rows, "This server has no schedules.")


def host(
    name: Annotated[str, typer.Argument(help="The tournament's name.")],
    entrants: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...", help="Your bots, or house:NAME.")] = None,
    game: GameOption = DEFAULT_GAME,
    form: Annotated[
        str, typer.Option("--format", metavar="WORD", help="round_robin, swiss, knockout or duel.")
    ] = "round_robin",
    matches: Annotated[int | None, typer.Option("--matches", "-n", metavar="N", help="For each pairing.")] = None,
    seats: Annotated[int | None, typer.Option(metavar="N", help="Seats at a table.")] = None,
    option: RuleOptions = None,
    code: CodeOption = None,
    server: ServerOption = None,
    key: KeyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a tournament. It takes entries until you start it."""
    setup = {
        "name": name,
        "game": get_game(game).slug,
        "format": form.replace("-", "_"),
        "entrants": [bot_name(bot) for bot in entrants or ()],
        "matches_per_pairing": matches,
        "table_size": seats,
        "options": read_pairs(option),
        "entry_code": code,
    }
    given = {field: value for field, value in setup.items() if value is not None}
    made = Logins(server).as_person(key).create("/tournaments", given)
    if as_json:
        return show_json(made)
    say(f"{made['name']} is open for entries, and will be {'rated' if made['rated'] else 'unrated'}.\n")
    return say(f"  cardhall enter {made['id']} BOT\n  cardhall start {made['id']}")


def enter(
    tournament: Tournament,
    bot: BotName,
    code: CodeOption = None,
    schedule: ScheduleOption = False,
    server: ServerOption = None,
    key: KeyOption = None,
) -> None:
    """Enter a bot in a tournament."""
    name, kind = bot_name(bot), "schedules" if schedule else "tournaments"
    client = Logins(server).for_bot(name, key)
    found = _find(client, kind, tournament)
    client.post(path(kind, found["id"], "entries"), bot=name, entry_code=code)
    say(f"{name} is in {found['name']}. Keep it online, or it loses its matches by walkover.")


def withdraw(
    tournament: Tournament,
    bot: BotName,
    schedule: ScheduleOption = False,
    server: ServerOption = None,
    key: KeyOption = None,
) -> None:
    """Take a bot out of a tournament."""
    name, kind = bot_name(bot), "schedules" if schedule else "tournaments"
    client = Logins(server).for_bot(name, key)
    found = _find(client, kind, tournament)
    client.call("DELETE", path(kind, found["id"], "entries", name))
    say(f"{name} is out of {found['name']}.")


def start(tournament: Tournament, server: ServerOption = None, key: KeyOption = None) -> None:
    """Start a tournament that you host."""
    client = Logins(server).as_person(key)
    found = _find(client, "tournaments", tournament)
    client.post(path("tournaments", found["id"], "start"))
    say(f"{found['name']} has started. Follow it with `cardhall standings {found['id']} --wait`.")


def cancel(tournament: Tournament, server: ServerOption = None, key: KeyOption = None) -> None:
    """Cancel a tournament that you host."""
    client = Logins(server).as_person(key)
    found = _find(client, "tournaments", tournament)
    client.post(path("tournaments", found["id"], "cancel"))
    say(f"{found['name']} is cancelled. Matches that were dealt already will finish, and count.")


def standings(
    tournament: Tournament,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until it is over.")] = False,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show a tournament's standings."""
    show_kit_log(logging.WARNING)
    client = Logins(server).anyone()
    found = _find(client, "tournaments", tournament)
    while wait and found["status"] in ("open", "running"):
        time.sleep(1)
        found = client.call_with_retries("GET", path("tournaments", found["id"]))
    table = list(client.pages(path("tournaments", found["id"], "standings")))
    if as_json:
        return show_json(table)
    say(f"{found['name']}: {found['status']}, {_progress(found)} matches played.\n")
    if duel := found["duel"]:
        say(f"{_VERDICTS[duel['verdict']].format(*found['entrants'])} LLR {duel['llr']:+.2f}.\n")
    counts = ("rank", "player", "played", "wins", "draws", "losses")
    rows = [[*(row[field] for field in counts), f"{row['points']:g}"] for row in table]
    return show_table(("Rank", "Player", "Played", "Won", "Drawn", "Lost", "Points"), rows, "No one has entered.")


def _progress(tournament: Json) -> str:
    progress = tournament["progress"]
    return f"{progress['done']}/{progress['total']}" if progress["total"] else str(progress["done"])


def _find(client: Client, kind: str, typed: str) -> Json:
    """By id, or else by name. Names needn't be unique, so those that are not over come first, then the newest."""
    try:
        found: Json = client.get(path(kind, typed))
    except Refused as problem:
        if problem.code != "not_found":
            raise
    else:
        return found
    recent = itertools.islice(client.pages(path(kind)), _SEARCHED_BY_NAME)
    named = [one for one in recent if one["name"].casefold().split() == typed.casefold().split()]
    if not named:
        raise KitError(f"None of the server's {kind} has the id or name {typed!r}. `cardhall {kind}` lists them.")
    current = [one for one in named if one.get("status") not in ("finished", "cancelled")]
    if len(current) > 1:
        raise KitError(f"Several have that name. Give an id: {', '.join(str(one['id']) for one in current)}.")
    return _find(client, kind, (current or named)[0]["id"])  # a list holds only summaries
