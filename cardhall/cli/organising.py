"""The organiser's commands: making, changing, starting and ending tournaments and schedules."""

import sys
from contextlib import suppress
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from cardhall.errors import KitError
from cardhall.online.client import Client, Json, path
from cardhall.rules import get_game

from .bots import bot_name
from .logins import Logins
from .options import (
    DEFAULT_GAME,
    ClockBankOption,
    ClockMoveOption,
    GameOption,
    JsonOption,
    KeyOption,
    RuleOptions,
    ServerOption,
    read_clock,
    read_pairs,
)
from .output import minute, say, show_json
from .tournaments import CodeOption, ScheduleOption, Tournament, find, kind_of

_SCHEDULE_FIELDS = ("name", "cron", "timezone", "duration_minutes")
_FORMATS = "gauntlet, round_robin, swiss, knockout or duel."
_CLEARABLE = {
    "description": "description",
    "code": "entry_code",
    "max-entrants": "max_entrants",
    "max-entries-per-owner": "max_entries_per_owner",
    "entries-close-at": "entries_close_at",
    "starts-at": "starts_at",
    "ends-at": "ends_at",
    "qualify": "qualify",
    "rounds": "rounds",
    "against": "opponents",
    "fuel": "fuel",
    "minutes": "duration_minutes",
}


def _option(*names: str, metavar: str | None = None, help: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, show_default=False)


Matches = Annotated[int | None, _option("--matches", "-n", metavar="N", help="For each pairing or opponent.")]
Seats = Annotated[int | None, _option(metavar="N", help="Seats at a table.")]
Rounds = Annotated[int | None, _option(metavar="N", help="Of a Swiss.")]
Margin = Annotated[float | None, _option(metavar="SHARE", help="In place of --matches: enough for ± this, as 0.05.")]
Against = Annotated[list[str] | None, _option(metavar="BOT", help="An opponent of a gauntlet. Repeat it for more.")]
Seed = Annotated[str | None, _option(metavar="HEX", help="An earlier gauntlet's, to repeat its deals.")]
Fuel = Annotated[int | None, _option(metavar="N", help="For each turn of a hosted bot, if less than usual.")]
Description = Annotated[str | None, _option(metavar="TEXT", help="Shown on its page.")]
Private = Annotated[bool | None, _option("--private/--public", help="Seen only by you and its entrants' owners.")]
HostedOnly = Annotated[bool | None, _option("--hosted-only/--any-bot", help="Only uploaded bots. You get their code.")]
Organisers = Annotated[list[str] | None, _option("--organiser", metavar="NAME", help="Someone who helps. Repeat it.")]
MaxEntrants = Annotated[int | None, _option(metavar="N", help="The most bots that may enter.")]
PerOwner = Annotated[int | None, _option(metavar="N", help="The most bots that one person may enter.")]
Deadline = Annotated[
    str | None, _option("--entries-close-at", "--deadline", metavar="TIME", help="Entries close, and code is frozen.")
]
StartsAt = Annotated[str | None, _option(metavar="TIME", help='Such as "2027-03-01 18:00", in your own time zone.')]
EndsAt = Annotated[str | None, _option(metavar="TIME", help="No match is dealt after this.")]
Qualify = Annotated[str | None, _option(metavar="TOURNAMENT", help="Make it a final of this tournament, with --top.")]
Top = Annotated[int | None, _option(metavar="N", help="How many qualify.")]
Cron = Annotated[str | None, _option(metavar="LINE", help='A schedule\'s times, such as "0 18 * * fri".')]
Zone = Annotated[str | None, _option(metavar="ZONE", help="A schedule's, such as Europe/Paris. UTC by default.")]
Minutes = Annotated[int | None, _option(metavar="N", help="The time limit of each run of a schedule.")]


def host(
    name: Annotated[str, typer.Argument(help="The tournament's name.")],
    entrants: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...", help="Your bots, or house:NAME.")] = None,
    game: GameOption = DEFAULT_GAME,
    form: Annotated[str, typer.Option("--format", metavar="WORD", help=_FORMATS)] = "round_robin",
    matches: Matches = None,
    seats: Seats = None,
    rounds: Rounds = None,
    margin: Margin = None,
    against: Against = None,
    seed: Seed = None,
    fuel: Fuel = None,
    option: RuleOptions = None,
    move_seconds: ClockMoveOption = None,
    bank_seconds: ClockBankOption = None,
    description: Description = None,
    code: CodeOption = None,
    private: Private = None,
    hosted_only: HostedOnly = None,
    organisers: Organisers = None,
    max_entrants: MaxEntrants = None,
    max_entries_per_owner: PerOwner = None,
    entries_close_at: Deadline = None,
    starts_at: StartsAt = None,
    ends_at: EndsAt = None,
    qualify: Qualify = None,
    top: Top = None,
    cron: Cron = None,
    timezone: Zone = None,
    minutes: Minutes = None,
    server: ServerOption = None,
    key: KeyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Make a tournament, which takes entries until it starts. With --cron, make a schedule."""
    flags = dict(locals())
    client = Logins(server).as_person(key)
    terms = _terms(client, flags) | {"entrants": [bot_name(bot) for bot in entrants or ()]}
    kind = "schedules" if cron else "tournaments"
    made = client.create(path(kind), _body(kind, terms))
    if as_json:
        return show_json(made)
    shown, times = made.get("tournament", made), _times_in_words(made)
    if made.get("qualify"):
        return say(f"{made['name']} starts by itself when {qualify} ends. Its id is {made['id']}.{times}")
    say(f"{made['name']} is open for entries, and will be {'rated' if shown['rated'] else 'unrated'}.{times}\n")
    if made.get("forecast"):
        say(f"{made['forecast']['words']}\n")
    query = f"#{urlencode({'code': shown['entry_code']})}" if shown["entry_code"] else ""
    flag = " --schedule" if cron else ""
    say(f"  cardhall enter {made['id']} BOT{flag}" + (f' --code "{shown["entry_code"]}"' if query else ""))
    say(f"  cardhall start {made['id']}{flag}\n")
    return say(f"Invite people with {client.server}/{kind}/{made['id']}/enter{query}")


def edit(
    tournament: Tournament,
    schedule: ScheduleOption = False,
    name: Annotated[str | None, _option(metavar="TEXT", help="Its new name.")] = None,
    game: Annotated[str | None, _option("--game", "-g", metavar="GAME", help="Another game.")] = None,
    form: Annotated[str | None, _option("--format", metavar="WORD", help=_FORMATS)] = None,
    matches: Matches = None,
    seats: Seats = None,
    rounds: Rounds = None,
    margin: Margin = None,
    against: Against = None,
    seed: Seed = None,
    fuel: Fuel = None,
    option: RuleOptions = None,
    move_seconds: ClockMoveOption = None,
    bank_seconds: ClockBankOption = None,
    description: Description = None,
    code: CodeOption = None,
    private: Private = None,
    hosted_only: HostedOnly = None,
    organisers: Organisers = None,
    max_entrants: MaxEntrants = None,
    max_entries_per_owner: PerOwner = None,
    entries_close_at: Deadline = None,
    starts_at: StartsAt = None,
    ends_at: EndsAt = None,
    qualify: Qualify = None,
    top: Top = None,
    cron: Cron = None,
    timezone: Zone = None,
    minutes: Minutes = None,
    clear: Annotated[list[str] | None, _option(metavar="TERM", help="Remove a term, such as starts-at.")] = None,
    server: ServerOption = None,
    key: KeyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Change the terms of your open tournament, or of your schedule. What you leave out stays as it is."""
    flags = dict(locals())
    client, kind = Logins(server).as_person(key), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    if current := found.get("qualify"):
        flags |= {"qualify": qualify or (top and current["from"]), "top": top or (qualify and current["top"])}
    changes = _terms(client, flags) | dict.fromkeys(_cleared(term) for term in clear or ())
    if not changes:
        raise KitError("Say what to change. `cardhall edit --help` lists the terms.")
    if "options" in changes and not game:
        changes["options"] = found.get("tournament", found)["options"] | changes["options"]
    if "clock" in changes:
        changes["clock"] = found.get("tournament", found)["clock"] | changes["clock"]
    body = _body(kind, changes)
    if terms := body.pop("tournament", None):
        body["tournament_changes"] = terms
    changed = client.call("PATCH", path(kind, found["id"]), body)
    return show_json(changed) if as_json else say(f"{changed['name']} is changed.{_times_in_words(changed)}")


def start(
    tournament: Tournament, schedule: ScheduleOption = False, server: ServerOption = None, key: KeyOption = None
) -> None:
    """Start your tournament, or an extra run of your schedule."""
    client, kind = Logins(server).as_person(key), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    closes = found.get("entries_close_at")
    if closes and datetime.fromisoformat(closes) > datetime.now(UTC) and sys.stdin.isatty():
        say(f"{found['name']} has {found['entrant_count']} entrants so far.{_times_in_words(found)}")
        typer.confirm("Close its entries early, and start now?", abort=True)
    started = client.post(path(kind, found["id"], "run" if kind == "schedules" else "start"))
    state = "starts once its entrants' code is all in" if started["status"] == "open" else "has started"
    say(f"{started['name']} {state}. Follow it with `cardhall standings {started['id']} --wait`.")


def cancel(
    tournament: Tournament, schedule: ScheduleOption = False, server: ServerOption = None, key: KeyOption = None
) -> None:
    """Cancel your tournament, or delete your schedule."""
    client, kind = Logins(server).as_person(key), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    if kind == "schedules":
        client.call("DELETE", path(kind, found["id"]))
        return say(f"{found['name']} is deleted. Its tournaments stay.")
    client.post(path(kind, found["id"], "cancel"))
    return say(f"{found['name']} is cancelled. Matches that were dealt already will finish, and count.")


def pause(schedule: Tournament, server: ServerOption = None, key: KeyOption = None) -> None:
    """Pause your schedule."""
    client = Logins(server).as_person(key)
    paused = client.post(path("schedules", find(client, "schedules", schedule)["id"], "pause"))
    say(f"{paused['name']} is paused.")


def resume(schedule: Tournament, server: ServerOption = None, key: KeyOption = None) -> None:
    """Resume your schedule."""
    client = Logins(server).as_person(key)
    resumed = client.post(path("schedules", find(client, "schedules", schedule)["id"], "resume"))
    say(f"{resumed['name']} runs next at {minute(resumed['next_at'])} UTC.")


def collect(
    tournament: Tournament,
    out: Annotated[Path | None, _option(metavar="FILE", help="code-ID.zip by default.")] = None,
    server: ServerOption = None,
    key: KeyOption = None,
) -> None:
    """Download the frozen code of your hosted-only tournament, as one zip."""
    client = Logins(server).as_person(key)
    found = find(client, "tournaments", tournament)
    out = out or Path(f"code-{found['id']}.zip")
    out.write_bytes(client.download(path("tournaments", found["id"], "code")))
    say(f"Saved {out}.")


def _terms(client: Client, flags: dict[str, Any]) -> Json:
    """The API's fields for the flags that were given."""
    same = ("name", "rounds", "description", "private", "hosted_only", "max_entrants", "max_entries_per_owner")
    terms = {name: flags[name] for name in (*same, "margin", "seed", "fuel", "cron", "timezone")} | {
        "game": flags["game"] and get_game(flags["game"]).slug,
        "format": flags["form"] and flags["form"].replace("-", "_"),
        "matches_per_pairing": flags["matches"],
        "opponents": [bot_name(bot) for bot in flags["against"] or ()] or None,
        "table_size": flags["seats"],
        "options": read_pairs(flags["option"]) or None,
        "clock": read_clock(flags["move_seconds"], flags["bank_seconds"]) or None,
        "entry_code": flags["code"],
        "organisers": flags["organisers"] or None,
        "duration_minutes": flags["minutes"],
        **{name: _time(flags[name], time.max) for name in ("entries_close_at", "ends_at")},
        "starts_at": _time(flags["starts_at"], time.min),
    }
    if (flags["qualify"] is None) != (flags["top"] is None):
        raise KitError("A final needs both --qualify TOURNAMENT and --top N.")
    if flags["qualify"] is not None:
        terms["qualify"] = {"from": find(client, "tournaments", flags["qualify"])["id"], "top": flags["top"]}
    return {name: value for name, value in terms.items() if value is not None}


def _body(kind: str, terms: Json) -> Json:
    if kind == "tournaments":
        if any(name in terms for name in _SCHEDULE_FIELDS[1:]):
            raise KitError("--cron, --timezone and --minutes are for a schedule.")
        return terms
    if any(name in terms for name in ("entries_close_at", "starts_at", "ends_at", "qualify")):
        raise KitError("A schedule has no deadline, start, end or final of its own. Use --cron and --minutes.")
    if "seed" in terms:
        raise KitError("A schedule takes no seed. Each run has new deals, since the last run's are known.")
    own = {name: value for name, value in terms.items() if name in _SCHEDULE_FIELDS}
    return own | {"tournament": {name: value for name, value in terms.items() if name not in own}}


def _time(typed: str | None, of_day: time) -> str | None:
    """A time with no offset is in this machine's zone. A date alone means `of_day` on that day."""
    if typed is None:
        return None
    with suppress(ValueError):
        typed = datetime.combine(date.fromisoformat(typed.strip()), of_day).isoformat()
    try:
        moment = datetime.now(UTC) if typed.strip().lower() == "now" else datetime.fromisoformat(typed.strip().upper())
        return moment.astimezone().isoformat()
    except (ValueError, OverflowError):
        raise KitError(f'A time looks like "2027-03-01 18:00", or is "now". {typed!r} is neither.') from None


def _times_in_words(tournament: Json) -> str:
    """So that an organiser sees how a time was understood."""
    words = {"entries_close_at": "Entries close", "starts_at": "It starts", "ends_at": "It ends by"}
    times = {what: datetime.fromisoformat(tournament[name]) for name, what in words.items() if tournament.get(name)}
    return "".join(f"\n{what} {at.astimezone():%a %d %b %Y, %H:%M %Z}." for what, at in times.items())


def _cleared(term: str) -> str:
    try:
        return (_CLEARABLE | {"deadline": "entries_close_at"})[term.lower().strip("-").replace("_", "-")]
    except KeyError:
        raise KitError(f"--clear takes one of: {', '.join(_CLEARABLE)}.") from None
