"""A gauntlet on this machine: the same matches and the same marks as on a server."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from cardhall.bots.runners.processes import RunSettings
from cardhall.errors import KitError
from cardhall.gauntlet import (
    SHARED_DEAL,
    Gauntlet,
    Mark,
    Score,
    default_matches,
    default_opponents,
    new_seed,
    ranks,
    read_seed,
    too_close,
)
from cardhall.local.arena import Played
from cardhall.local.loading import load_bot
from cardhall.local.series import GauntletSeries

from .output import Cell, say, show_json, show_table
from .series import SeriesOptions, SeriesRun


def gauntlet(
    given: SeriesOptions,
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="Files, folders, cmd:PROGRAM or house:NAME.")],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="BOT", help="An opponent. Repeatable. By default, the quick house bots but house:random."),
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option("--matches", "-n", min=1, metavar="N", help="Against each opponent. By default, 400 in all."),
    ] = None,
    seats: Annotated[int, typer.Option(metavar="N", help="Seats at a table. The opponent has all but one.")] = 2,
    seed: Annotated[str | None, typer.Option(metavar="HEX", help="64 hex digits, which fix the deals.")] = None,
    fuel: Annotated[
        int | None,
        typer.Option(
            min=1, max=10**12, metavar="N", help="A turn's fuel, if a tournament lowers it. Implies --sandbox."
        ),
    ] = None,
) -> None:
    """Mark bots with no server: each plays the same opponents on the same deals, from every seat."""
    settings = RunSettings(given.move_seconds, sandbox=given.sandbox or bool(fuel), fuel=fuel, told_match=SHARED_DEAL)
    options, opponents = given.options(seats), against or default_opponents(given.game)
    try:
        seed = new_seed() if seed is None else read_seed(seed)
        plan = Gauntlet(seed, len(opponents), matches or default_matches(len(opponents), seats), seats)
    except ValueError as problem:
        raise KitError(str(problem)) from None
    series = GauntletSeries(given.game, options, [*bots, *opponents], seats, seed, given.save, settings, gauntlet=plan)
    run = SeriesRun(series)
    if not settings.sandbox:
        for spec in series.specs[1 : len(bots)]:
            load_bot(spec, settings).close()  # a bot that can't be loaded is named now, not when its matches come
    points: list[dict[int, float]] = [{} for _ in bots]

    def take(played: Played) -> None:
        entrant, index = divmod(run.results.matches - 1, len(plan))
        points[entrant][index] = plan.fixture(index).points(played.ranks)

    run.play(len(bots) * len(plan), given.jobs, lambda: series.names[(run.results.matches - 1) // len(plan)], take)
    rows = _rows(run, [plan.mark(each) for each in points])
    if given.as_json:
        show_json(run.describe() | {"matches_per_opponent": plan.matches, "bots": rows})
    else:
        show_marks(sorted(rows, key=lambda row: row["rank"]), {"Mistakes": "mistakes"})
        say(f"\n{run.summary()}")
    run.finish()


def _rows(run: SeriesRun, marks: Sequence[Mark]) -> list[dict[str, Any]]:
    """The entrants in the order given, each with all that the arena says of its mistakes and its speed."""
    names, opponents = run.series.names, run.series.names[len(marks) :]
    rows = []
    for record, mark, rank, close in zip(run.results.records, marks, ranks(marks), too_close(marks), strict=False):
        row = {name: value for name, value in record.describe().items() if name not in ("win_rate", "interval")}
        row |= {"rank": rank, **_describe(mark.total), "too_close": [names[other] for other in close]}
        row["against"] = {
            name: _describe(mark.against[number]) | {"clearly_beaten": mark.against[number].clearly_beaten}
            for number, name in enumerate(opponents)
        }
        rows.append(row)
    return rows


def _describe(score: Score) -> dict[str, Any]:
    return {"played": score.played, "points": score.points, "share": score.share._asdict()}


def show_marks(rows: Sequence[dict[str, Any]], more: dict[str, str]) -> None:
    """A gauntlet's rows, best first, from here or from a server. `more` has further columns: heading, then field."""

    def cells(row: dict[str, Any]) -> list[Cell]:
        share = row["share"] and "{value:.1%} ({low:.1%} to {high:.1%})".format(**row["share"])
        against = [f"{each['share']['value']:.0%}{' +' * each['clearly_beaten']}" for each in row["against"].values()]
        return [row["rank"], row["bot"], f"{row['points']:g}", share, *against, *map(row.get, more.values())]

    opponents = [name.removeprefix("house:") for name in rows[0]["against"]]
    show_table(["Rank", "Bot", "Points", "Share (95% interval)", *opponents, *more], map(cells, rows))
    say("\nUnder each opponent is the share taken from it, with + if the bot has clearly beaten it.")
    ranked = [row for row in rows if not row.get("yardstick")]
    for place, row in enumerate(ranked[:-1]):
        below = ranked[place + 1 :]
        close = [other for other in below if other["bot"] in (row["too_close"] or ())]
        names = ", ".join(other["bot"] for other in close)
        if len(close) > 3:
            names = f"{len(close)} of those below it, down to rank {close[-1]['rank']}"
        if close:
            rest = " It is clearly ahead of the others below it." if len(close) < len(below) else ""
            say(f"{row['bot']} can't be told apart from {names}.{rest}")
        elif row["too_close"] is not None:
            say(f"{row['bot']} is clearly ahead of {below[0]['bot'] if len(below) == 1 else 'all those below it'}.")
