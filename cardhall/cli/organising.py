"""The organiser's commands: making, changing, starting and ending tournaments and schedules."""

import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

import typer

from cardhall.errors import KitError
from cardhall.online.client import Client, Json, path

from .bots import bot_name
from .logins import Logins
from .options import DEFAULT_GAME, Clock, GameOption, JsonOption, RuleOptions, game_slug, optional, read_pairs
from .output import minute, say, show_json
from .tournaments import CodeOption, ScheduleOption, Tournament, find, kind_of

_SCHEDULE_FIELDS = ("name", "cron", "timezone", "duration_minutes")
_SENT_OTHERWISE = ("against", "move_seconds", "bank_seconds", "top")
_FORMATS = "gauntlet, round_robin, swiss, knockout or duel."
_CLEARABLE = (
    *("description", "code", "max-entrants", "max-entries-per-owner", "qualify", "rounds", "against", "fuel"),
    *("deadline", "entries-close-at", "starts-at", "ends-at", "minutes"),
)
_FIELDS = {"code": "entry_code", "against": "opponents", "minutes": "duration_minutes", "deadline": "entries_close_at"}

Against = Annotated[
    list[str] | None, typer.Option(metavar="BOT", help="An opponent of a gauntlet. Repeat it for more.")
]
Organisers = Annotated[
    list[str] | None, typer.Option("--organiser", metavar="NAME", help="Someone who helps. Repeat it.")
]


@dataclass
class Terms(Clock):
    """The terms that `host` and `edit` share. Most are sent under these names."""

    matches_per_pairing: int | None = optional("--matches", "-n", metavar="N", help="For each pairing or opponent.")
    table_size: int | None = optional("--seats", metavar="N", help="Seats at a table.")
    rounds: int | None = optional(metavar="N", help="Of a Swiss.")
    margin: float | None = optional(metavar="SHARE", help="In place of --matches: enough for ± this, as 0.05.")
    against: Against = None
    seed: str | None = optional(metavar="HEX", help="An earlier gauntlet's, to repeat its deals.")
    fuel: int | None = optional(metavar="N", help="For each turn of a hosted bot, if less than usual.")
    options: RuleOptions = None
    description: str | None = optional(metavar="TEXT", help="Shown on its page.")
    entry_code: CodeOption = None
    private: bool | None = optional("--private/--public", help="Seen only by you and its entrants' owners.")
    hosted_only: bool | None = optional("--hosted-only/--any-bot", help="Only uploaded bots. You get their code.")
    organisers: Organisers = None
    max_entrants: int | None = optional(metavar="N", help="The most bots that may enter.")
    max_entries_per_owner: int | None = optional(metavar="N", help="The most bots that one person may enter.")
    entries_close_at: str | None = optional(
        "--entries-close-at", "--deadline", metavar="TIME", help="Entries close, and code is frozen."
    )
    starts_at: str | None = optional(metavar="TIME", help='Such as "2027-03-01 18:00", in your own time zone.')
    ends_at: str | None = optional(metavar="TIME", help="No match is dealt after this.")
    qualify: str | None = optional(metavar="TOURNAMENT", help="Make it a final of this tournament, with --top.")
    top: int | None = optional(metavar="N", help="How many qualify.")
    cron: str | None = optional(metavar="LINE", help='A schedule\'s times, such as "0 18 * * fri".')
    timezone: str | None = optional(metavar="ZONE", help="A schedule's, such as Europe/Paris. UTC by default.")
    duration_minutes: int | None = optional("--minutes", metavar="N", help="The time limit of each run of a schedule.")

    def fields(self, client: Client, name: str | None, game: str | None, form: str | None) -> Json:
        """The API's fields for the options that were given."""
        fields = asdict(self) | {
            "name": name,
            "game": game,
            "format": form and form.replace("-", "_"),
            "opponents": [bot_name(bot) for bot in self.against or ()] or None,
            "options": read_pairs(self.options) or None,
            "clock": self.given_times() or None,
            "organisers": self.organisers or None,
            "entries_close_at": _time(self.entries_close_at, time.max),
            "starts_at": _time(self.starts_at, time.min),
            "ends_at": _time(self.ends_at, time.max),
        }
        if (self.qualify is None) != (self.top is None):
            raise KitError("A final needs both --qualify TOURNAMENT and --top N.")
        if self.qualify is not None:
            fields["qualify"] = {"from": find(client, "tournaments", self.qualify)["id"], "top": self.top}
        return {field: value for field, value in fields.items() if value is not None and field not in _SENT_OTHERWISE}


def host(
    logins: Logins,
    terms: Terms,
    name: Annotated[str, typer.Argument(help="The tournament's name.")],
    entrants: Annotated[list[str] | None, typer.Argument(metavar="[BOT]...", help="Your bots, or house:NAME.")] = None,
    game: GameOption = DEFAULT_GAME,
    form: Annotated[str, typer.Option("--format", metavar="WORD", help=_FORMATS)] = "round_robin",
    as_json: JsonOption = False,
) -> None:
    """Make a tournament, which takes entries until it starts. With --cron, make a schedule."""
    client, kind = logins.as_person(), "schedules" if terms.cron else "tournaments"
    fields = terms.fields(client, name, game, form) | {"entrants": [bot_name(bot) for bot in entrants or ()]}
    made = client.create(path(kind), _body(kind, fields))
    if as_json:
        return show_json(made)
    shown, times = made.get("tournament", made), _times_in_words(made)
    if made.get("qualify"):
        return say(f"{made['name']} starts by itself when {terms.qualify} ends. Its id is {made['id']}.{times}")
    say(f"{made['name']} is open for entries, and will be {'rated' if shown['rated'] else 'unrated'}.{times}\n")
    if made.get("forecast"):
        say(f"{made['forecast']['words']}\n")
    query = f"#{urlencode({'code': shown['entry_code']})}" if shown["entry_code"] else ""
    flag = " --schedule" if terms.cron else ""
    say(f"  cardhall enter {made['id']} BOT{flag}" + (f' --code "{shown["entry_code"]}"' if query else ""))
    say(f"  cardhall start {made['id']}{flag}\n")
    return say(f"Invite people with {client.server}/{kind}/{made['id']}/enter{query}")


def edit(
    logins: Logins,
    terms: Terms,
    tournament: Tournament,
    schedule: ScheduleOption = False,
    name: str | None = optional(metavar="TEXT", help="Its new name."),
    game: str | None = optional("--game", "-g", metavar="GAME", callback=game_slug, help="Another game."),
    form: str | None = optional("--format", metavar="WORD", help=_FORMATS),
    clear: Annotated[list[str] | None, typer.Option(metavar="TERM", help="Remove a term, such as starts-at.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Change the terms of your open tournament, or of your schedule. What you leave out stays as it is."""
    client, kind = logins.as_person(), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    if (current := found.get("qualify")) and (terms.qualify or terms.top):
        terms.qualify, terms.top = terms.qualify or current["from"], terms.top or current["top"]
    changes = terms.fields(client, name, game, form) | dict.fromkeys(_cleared(term) for term in clear or ())
    if not changes:
        raise KitError("Say what to change. `cardhall edit --help` lists the terms.")
    if "options" in changes and not game:
        changes["options"] = found.get("tournament", found)["options"] | changes["options"]
    if "clock" in changes:
        changes["clock"] = found.get("tournament", found)["clock"] | changes["clock"]
    body = _body(kind, changes)
    if of_each_run := body.pop("tournament", None):
        body["tournament_changes"] = of_each_run
    changed = client.call("PATCH", path(kind, found["id"]), body)
    return show_json(changed) if as_json else say(f"{changed['name']} is changed.{_times_in_words(changed)}")


def start(logins: Logins, tournament: Tournament, schedule: ScheduleOption = False) -> None:
    """Start your tournament, or an extra run of your schedule."""
    client, kind = logins.as_person(), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    closes = found.get("entries_close_at")
    if closes and datetime.fromisoformat(closes) > datetime.now(UTC) and sys.stdin.isatty():
        say(f"{found['name']} has {found['entrant_count']} entrants so far.{_times_in_words(found)}")
        typer.confirm("Close its entries early, and start now?", abort=True)
    started = client.post(path(kind, found["id"], "run" if kind == "schedules" else "start"))
    state = "starts once its entrants' code is all in" if started["status"] == "open" else "has started"
    say(f"{started['name']} {state}. Follow it with `cardhall standings {started['id']} --wait`.")


def cancel(logins: Logins, tournament: Tournament, schedule: ScheduleOption = False) -> None:
    """Cancel your tournament, or delete your schedule."""
    client, kind = logins.as_person(), kind_of(tournament, schedule)
    found = find(client, kind, tournament)
    if kind == "schedules":
        client.call("DELETE", path(kind, found["id"]))
        return say(f"{found['name']} is deleted. Its tournaments stay.")
    client.post(path(kind, found["id"], "cancel"))
    return say(f"{found['name']} is cancelled. Matches that were dealt already will finish, and count.")


def pause(logins: Logins, schedule: Tournament) -> None:
    """Pause your schedule."""
    client = logins.as_person()
    paused = client.post(path("schedules", find(client, "schedules", schedule)["id"], "pause"))
    say(f"{paused['name']} is paused.")


def resume(logins: Logins, schedule: Tournament) -> None:
    """Resume your schedule."""
    client = logins.as_person()
    resumed = client.post(path("schedules", find(client, "schedules", schedule)["id"], "resume"))
    say(f"{resumed['name']} runs next at {minute(resumed['next_at'])} UTC.")


def collect(
    logins: Logins,
    tournament: Tournament,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="code-ID.zip by default.")] = None,
) -> None:
    """Download the frozen code of your hosted-only tournament, as one zip."""
    client = logins.as_person()
    found = find(client, "tournaments", tournament)
    out = out or Path(f"code-{found['id']}.zip")
    out.write_bytes(client.download(path("tournaments", found["id"], "code")))
    say(f"Saved {out}.")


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


def _cleared(typed: str) -> str:
    if (option := typed.lower().strip("-").replace("_", "-")) not in _CLEARABLE:
        raise KitError(f"--clear takes one of: {', '.join(_CLEARABLE)}.")
    return _FIELDS.get(option, option.replace("-", "_"))
