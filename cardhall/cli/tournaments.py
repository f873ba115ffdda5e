"""Finding, entering and following tournaments. The organiser's commands are in `organising`."""

import itertools
import re
import sys
import time
from typing import Annotated
from urllib.parse import quote

import httpx
import typer

from cardhall.errors import KitError
from cardhall.online.client import Client, Json, Refused, path

from .bots import BotName
from .gauntlet import show_marks
from .logins import Logins
from .options import GameFilter, JsonOption, LimitOption
from .output import Columns, minute, say, show_json, show_list

_SEARCHED_BY_NAME = 500
_VERDICTS = {"h1": "{} is better than {}.", "h0": "{} is not clearly better than {}.", None: "Undecided."}
_LINK = re.compile(r"https?://[^?#]+/(?:tournaments|schedules)/(\w+)[^?#]*(?:[?#]([^#]*))?")

Tournament = Annotated[str, typer.Argument(help="Its id, its name or its link.")]
CodeOption = Annotated[str | None, typer.Option("--code", metavar="TEXT", help="The entry code.")]
ScheduleOption = Annotated[bool, typer.Option("--schedule", help="It is a schedule: this is for all its tournaments.")]


def tournaments(
    logins: Logins,
    game: GameFilter = None,
    status: Annotated[str | None, typer.Option(metavar="WORD", help="open, running, finished or cancelled.")] = None,
    limit: LimitOption = 20,
    as_json: JsonOption = False,
) -> None:
    """List tournaments, newest first."""
    listed = logins.whoever().pages("/tournaments", game=game, status=status)
    columns: Columns = {
        "Id": "id",
        "Name": "name",
        "Game": "game",
        "Format": "format",
        "Status": "status",
        "Played": _progress,
    }
    show_list(itertools.islice(listed, limit), columns, "None. `cardhall host` makes one.", as_json)


def schedules(logins: Logins, as_json: JsonOption = False) -> None:
    """List the tournaments that recur. `enter --schedule` puts a bot in every run of one."""
    columns: Columns = {
        "Id": "id",
        "Name": "name",
        "Game": lambda one: one["tournament"]["game"],
        "When": lambda one: f"{one['when']} ({one['timezone']})",
    }
    show_list(logins.whoever().pages("/schedules"), columns, "This server has no schedules.", as_json)


def enter(
    logins: Logins, tournament: Tournament, bot: BotName, code: CodeOption = None, schedule: ScheduleOption = False
) -> None:
    """Enter a bot in a tournament."""
    if code is None and (link := _LINK.match(tournament.strip())):
        code = httpx.QueryParams(link[2] or "").get("code")
    client, kind = logins.for_bot(bot), kind_of(tournament, schedule)
    found = find(client, kind, tournament, code)
    entry = client.post(path(kind, found["id"], "entries"), bot=bot, entry_code=code)
    if not entry["hosted"]:
        return say(f"{bot} is in {found['name']}. Keep it online, or it loses its matches by walkover.")
    deadline = found.get("entries_close_at")
    frozen = f"at {minute(deadline)} UTC, or at an earlier start" if deadline else "at the start"
    say(f"{bot} is in {found['name']}. The version that plays is the one in use {frozen}.")
    if found.get("tournament", found)["hosted_only"]:
        say("The organiser can download the code that plays.")
    return None


def withdraw(logins: Logins, tournament: Tournament, bot: BotName, schedule: ScheduleOption = False) -> None:
    """Take a bot out of a tournament: your own, or anyone's if you are the organiser."""
    client, kind = logins.for_bot(bot), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    client.call("DELETE", path(kind, found["id"], "entries", bot))
    say(f"{bot} is out of {found['name']}.")


def entrants(
    logins: Logins, tournament: Tournament, schedule: ScheduleOption = False, as_json: JsonOption = False
) -> None:
    """List a tournament's entrants, with their owners and the versions that play."""
    client, kind = logins.whoever(), kind_of(tournament, schedule)
    entries = client.pages(path(kind, find(client, kind, tournament)["id"], "entries"))
    show_list(entries, {"Bot": "bot", "Owner": "owner", "Version": "version"}, "No one has entered.", as_json)


def standings(
    logins: Logins,
    tournament: Tournament,
    wait: Annotated[bool, typer.Option("--wait", help="Wait until it is over.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    schedule: ScheduleOption = False,
    as_json: JsonOption = False,
) -> None:
    """Show a tournament's standings, or a schedule's season table."""
    client, kind = logins.whoever(), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    while wait and found.get("status") in ("open", "running"):
        time.sleep(1)
        found = client.get(path(kind, found["id"]), retry=True)
    route = path(kind, found["id"], "standings")
    if as_csv:
        sys.stdout.buffer.write(client.download(f"{route}?format=csv"))
        return None
    table = list(client.pages(route))
    if as_json:
        return show_json(table)
    if kind == "schedules":
        say(f"{found['name']}: all its runs, added up.\n")
    else:
        say(f"{found['name']}: {found['status']}, {_progress(found)} matches played.\n")
    if duel := found.get("duel"):
        say(f"{_VERDICTS[duel['verdict']].format(*found['entrants'])} LLR {duel['llr']:+.2f}.\n")
    for row in table:
        row["bot"], row["rank"] = row["player"], "-" if row.get("yardstick") else row["rank"]
        row["plays_like"] = row["plays_like"] and "{bot} ({share:.0%})".format(**row["plays_like"])
    if any(row.get("against") for row in table):
        show_marks(table, {"Owner": "owner", "Plays like": "plays_like"})
        return say(f"\nSeed: {found['seed']}") if found["seed"] else None
    columns: Columns = {
        "Rank": "rank",
        "Player": "player",
        "Played": "played",
        "Won": "wins",
        "Drawn": "draws",
        "Lost": "losses",
        "Points": lambda row: f"{row['points']:g}",
    }
    optional = {
        "Walkovers lost": "absences",
        "Byes": "byes",
        "Owner": "owner",
        "Version": "version",
        "Plays like": "plays_like",
    }
    columns |= {title: name for title, name in optional.items() if any(row.get(name) for row in table)}
    return show_list(table, columns, "No one has entered.")


def kind_of(typed: str, schedule: bool) -> str:
    """The first part of the route: `tournaments` or `schedules`."""
    return "schedules" if schedule or (_LINK.match(typed.strip()) and "/schedules/" in typed) else "tournaments"


def find(client: Client, kind: str, typed: str, entry_code: str | None = None) -> Json:
    """By id or link, or else by name. Names needn't be unique, so one that is not over comes first, then the newest."""
    link = _LINK.match(typed.strip())
    secret = {"Cookie": f"code={quote(entry_code, errors='replace')}"} if entry_code else None  # proxies log queries
    try:
        return dict(client.call("GET", path(kind, link[1] if link else typed), headers=secret))
    except Refused as problem:
        if problem.code != "not_found":
            raise
    recent = itertools.islice(client.pages(path(kind)), _SEARCHED_BY_NAME)
    named = [one for one in recent if one["name"].casefold().split() == typed.casefold().split()]
    if not named:
        raise KitError(
            f"None of the server's {kind} has the id or name {typed!r}. `cardhall {kind}` lists them. "
            "To enter a private one, give its id and its entry code."
        )
    current = [one for one in named if one.get("status") not in ("finished", "cancelled")]
    if len(current) > 1:
        raise KitError(f"Several have that name. Give an id: {', '.join(str(one['id']) for one in current)}.")
    return find(client, kind, (current or named)[0]["id"])  # a list holds only summaries


def _progress(tournament: Json) -> str:
    progress = tournament["progress"]
    return f"{progress['done']}/{progress['total']}" if progress["total"] else str(progress["done"])
