"""Bots against each other on this machine."""

from typing import Annotated, Any

import typer

from cardhall.bots.fuel import millions
from cardhall.errors import KitError
from cardhall.local.results import BotResults, SeriesResults
from cardhall.local.series import Series
from cardhall.rules import get_game

from .output import say, show_json, show_table
from .series import SeedOption, SeriesOptions, SeriesRun


def arena(
    given: SeriesOptions,
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="Files, folders, cmd:PROGRAM or house:NAME. One alone meets house:eager."
        ),
    ],
    matches: Annotated[int, typer.Option("--matches", "-n", min=1, metavar="N", help="How many to play.")] = 200,
    seats: Annotated[int | None, typer.Option(metavar="N", help="Seats at a table; by default all who fit.")] = None,
    seed: SeedOption = None,
) -> None:
    """Play bots against each other with no server, and show their win rates."""
    sources = bots if len(bots) > 1 else [*bots, "house:eager"]
    seats = min(len(sources), get_game(given.game).max_seats) if seats is None else seats
    series = given.series(Series, sources, seats, seed)
    if seats > len(sources):
        raise KitError(f"{seats} seats need {seats} bots, not {len(sources)}. A bot may be named more than once.")
    run = SeriesRun(series)
    run.play(matches, given.jobs, lambda: _leader(run.results))
    records = sorted(run.results.records, key=lambda record: -record.win_rate)
    if given.as_json:
        show_json(run.describe())
    else:
        headings = ["Bot", "Won", "Drawn", "Lost", "Win rate", "95% interval", "Mistakes", "Slowest"]
        rows = [_row(record) for record in records]
        if allowance := max(record.fuel.allowance for record in records):
            headings += ["Mean fuel", "Most fuel"]
            rows = [row + _fuel_cells(record) for row, record in zip(rows, records, strict=True)]
        show_table(headings, rows)
        if allowance:
            say(f"\nFuel is in millions, for one turn. Each turn is allowed {millions(allowance)}.")
        say(f"\n{run.summary()}")
    run.finish()


def _fuel_cells(record: BotResults) -> list[Any]:
    fuel = record.fuel.summary()
    return [millions(fuel["mean"]), millions(fuel["most"])] if fuel else [None, None]


def _leader(results: SeriesResults) -> str:
    best = max(results.records, key=lambda record: record.win_rate)
    return f"{best.bot} {best.win_rate:.1%}"


def _row(record: BotResults) -> list[Any]:
    low, high = record.describe()["interval"]
    rates = [f"{record.win_rate:.1%}", f"{low:.1%} – {high:.1%}"]
    return [record.bot, *record.counts, *rates, record.mistakes, f"{1000 * record.slowest:,.1f} ms"]
