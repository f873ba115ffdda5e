"""Finding a bot a match, and looking back at matches and ratings."""

import itertools
import time
from typing import Annotated

import typer

from cardhall.online.client import Client, Json, path
from cardhall.wording import names_at, outcome

from .bots import BotName, bot_name
from .logins import Logins, ServerOption
from .options import DEFAULT_GAME, Clock, GameFilter, GameOption, JsonOption, LimitOption, RatedOption, Setup
from .output import Columns, say, show_json, show_list, warn

# A result enters the ledger a moment after the match ends.
_LEDGER_WAIT_SECONDS = 10.0
_QUEUE_SECONDS = 10.0

WaitOption = Annotated[bool, typer.Option(help="Wait for the result.")]


def challenge(
    logins: Logins,
    setup: Setup,
    clock: Clock,
    bot: BotName,
    opponents: Annotated[list[str], typer.Argument(metavar="OPPONENT...", help="Players, or house:NAME.")],
    rated: RatedOption = False,
    wait: WaitOption = True,
    as_json: JsonOption = False,
) -> None:
    """Start a match on the server between your bot and other players."""
    # Only an owner may seat two of its bots together.
    client = logins.as_person() if logins.person else logins.for_bot(bot)
    seats = [bot, *map(bot_name, opponents)]
    terms = {"game": setup.game, "seats": seats, "options": setup.options(len(seats)), "rated": rated}
    _warn_if_offline(client, bot)
    match = client.create("/matches", terms | {"clock": clock.given_times()})
    if wait and match["status"] == "waiting":
        warn(f"Waiting for the other seats to fill. To call it off: cardhall resign {match['id']}")
    _follow(client, match, wait, as_json)


def queue(
    logins: Logins,
    bot: BotName,
    game: GameOption = DEFAULT_GAME,
    rated: RatedOption = False,
    wait: WaitOption = True,
    as_json: JsonOption = False,
) -> None:
    """Find your bot a match against whoever else is looking for one."""
    client = logins.as_bot(bot)
    _warn_if_offline(client, bot)
    match = client.post("/queue", game=game, rated=rated)
    if wait and match["status"] == "waiting":
        warn(f"Waiting for an opponent. To call it off: cardhall resign {match['id']} --as {bot}")
    while wait and match["status"] == "waiting":
        match = _queue_again(client, match)
    _follow(client, match, wait, as_json)


def _queue_again(client: Client, waiting: Json) -> Json:
    """The queue's rating range widens with time, but two waiting players are paired only when one asks again."""
    route = path("matches", waiting["id"])
    own: Json = client.get(route, retry=True, after=0, wait=_QUEUE_SECONDS)
    if own["status"] != "waiting":
        return own
    found: Json = client.post("/queue", game=own["game"], rated=own["rated"])
    if found["status"] == "waiting" and found["id"] != own["id"]:
        # Someone joined ours just as we asked, so our request opened a second one.
        client.post(path("matches", found["id"], "resign"))
        return own
    return found


def _warn_if_offline(client: Client, bot: str) -> None:
    if not client.get(path("bots", bot))["online"]:
        warn(f"{bot} is not online, and its clock runs from the deal. Start it with `cardhall run {bot}.py`.")


def _follow(client: Client, match: Json, wait: bool, as_json: bool) -> None:
    if not as_json:
        say(f"Match {match['id']}: {match['game']}, {' v '.join(names_at(match))}.")
    while wait and match["status"] in ("waiting", "active"):
        time.sleep(0.25)  # bots move hundreds of times a second, and only the end matters here
        match = client.get(path("matches", match["id"]), retry=True, after=match["seq"], wait=20)
    if as_json:
        show_json(match)
    elif wait:
        say(f"{outcome(match)}.")
        report_ratings(client, match)


def resign(
    logins: Logins,
    match: Annotated[str, typer.Argument(help="The match's id.")],
    bot: Annotated[str | None, typer.Option("--as", metavar="BOT", help="Resign a bot's seat, not your own.")] = None,
) -> None:
    """Give up a match, or call off one that has not begun."""
    client = logins.as_bot(bot_name(bot)) if bot else logins.as_person()
    left = client.post(path("matches", match, "resign"))
    say("Resigned. A house bot plays on in that seat." if left["status"] == "active" else f"{outcome(left)}.")


def report_ratings(client: Client, match: Json) -> None:
    if not (match["rated"] and match["result"]):
        return
    give_up = time.monotonic() + _LEDGER_WAIT_SECONDS
    while not (rows := client.get("/ratings/ledger", game=match["game"], match=match["id"])["results"]):
        if time.monotonic() > give_up:
            say(f"The ratings will follow: `cardhall ratings --game {match['game']}`.")
            return
        time.sleep(0.25)
    for row in rows:
        say(f"{row['player']}: {row['before']:.0f} → {row['after']:.0f}")


def matches(
    player: Annotated[str | None, typer.Argument(help="Only this player's.")] = None,
    game: GameFilter = None,
    limit: LimitOption = 20,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """List matches, newest first."""
    listed = Logins(server).anyone().pages("/matches", player=player and bot_name(player), game=game)
    columns: Columns = {"Match": "id", "Game": "game", "Rated": "rated", "Result": _state}
    show_list(itertools.islice(listed, limit), columns, "No matches yet.", as_json)


def _state(match: Json) -> str:
    return outcome(match) if match["result"] else f"{match['status']}: {' v '.join(names_at(match))}"


def ratings(
    game: GameOption = DEFAULT_GAME, limit: LimitOption = 50, server: ServerOption = None, as_json: JsonOption = False
) -> None:
    """Show a game's ladder."""
    ladder = Logins(server).anyone().pages("/ratings", game=game)
    columns: Columns = {
        "Rank": "rank",
        "Player": "player",
        "Elo": lambda row: f"{row['rating']:.0f}",
        "Matches": "matches",
        "Strength (95%)": lambda row: row["strength"] and _interval(row["strength"]["low"], row["strength"]["high"]),
        "": lambda row: "provisional" if row["provisional"] else None,
    }
    show_list(itertools.islice(ladder, limit), columns, "No rated matches yet.", as_json)


def _interval(low: float, high: float) -> str:
    """The house bots that pin the scale have no interval."""
    return f"{low:.0f}, fixed" if low == high else f"{low:.0f} – {high:.0f}"
