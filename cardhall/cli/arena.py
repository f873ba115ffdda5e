"""Bots against each other on this machine: the arena and the duel."""

import secrets
import signal
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from cardhall.bots.fuel import millions
from cardhall.errors import KitError
from cardhall.local.arena import Series, all_cores, play_series
from cardhall.local.loading import RunSettings, load_bot
from cardhall.local.results import BotResults, SeriesResults
from cardhall.rules import get_game
from cardhall.stats import Sprt, elo_difference
from cardhall.wording import printable

from .options import DEFAULT_GAME, GameOption, JsonOption, MoveSecondsOption, RuleOptions, SandboxOption, rated_options
from .output import console, say, show_json, show_table, slow_sandbox_notice, warn

_REPORTS_OF_EACH_MISTAKE = 2

SeedOption = Annotated[str | None, typer.Option(metavar="TEXT", help="The same seed plays the same matches.")]
JobsOption = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, max=512, metavar="N", help="Processes; by default one a core. Use 1 to debug."),
]
SaveOption = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each match here, to replay or verify.")]


def arena(
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT...", help="Files, folders, cmd:PROGRAM or house:NAME. One alone meets house:eager."
        ),
    ],
    game: GameOption = DEFAULT_GAME,
    matches: Annotated[int, typer.Option("--matches", "-n", min=1, metavar="N", help="How many to play.")] = 200,
    seats: Annotated[int | None, typer.Option(metavar="N", help="Seats at a table; by default all who fit.")] = None,
    option: RuleOptions = None,
    seed: SeedOption = None,
    jobs: JobsOption = None,
    save: SaveOption = None,
    move_seconds: MoveSecondsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Play bots against each other with no server, and show their win rates."""
    sources = bots if len(bots) > 1 else [*bots, "house:eager"]
    seats = min(len(sources), get_game(game).max_seats) if seats is None else seats
    run = _SeriesRun(game, sources, seats, option, seed, save, RunSettings(move_seconds, sandbox=sandbox))
    run.play(matches, jobs, _leader)
    records = sorted(run.results.records, key=lambda record: -record.win_rate)
    if as_json:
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


def duel(
    new: Annotated[str, typer.Argument(metavar="A", help="The bot that you hope is better.")],
    old: Annotated[str, typer.Argument(metavar="B", help="The bot to beat.")],
    game: GameOption = DEFAULT_GAME,
    elo0: Annotated[float, typer.Option(metavar="ELO", help="A lead this small is no gain.")] = 0,
    elo1: Annotated[float, typer.Option(metavar="ELO", help="A lead this large is a gain.")] = 20,
    alpha: Annotated[float, typer.Option(metavar="P", help="The risk of seeing a gain that isn't there.")] = 0.05,
    beta: Annotated[float, typer.Option(metavar="P", help="The risk of missing one that is.")] = 0.05,
    max_matches: Annotated[int, typer.Option(min=1, metavar="N", help="Give up undecided after this many.")] = 20_000,
    option: RuleOptions = None,
    seed: SeedOption = None,
    jobs: JobsOption = None,
    save: SaveOption = None,
    move_seconds: MoveSecondsOption = None,
    sandbox: SandboxOption = False,
    as_json: JsonOption = False,
) -> None:
    """Find out whether A is better than B: play, with no server, until the evidence is enough."""
    try:
        test = Sprt(elo0, elo1, alpha, beta)
    except ValueError as problem:
        raise KitError(str(problem)) from None
    run = _SeriesRun(game, [new, old], 2, option, seed, save, RunSettings(move_seconds, sandbox=sandbox))
    ours, theirs = run.results.records
    run.play(max_matches, jobs, lambda _: _evidence(test, ours), until=lambda: test.verdict(*ours.counts) is not None)
    verdict = test.verdict(*ours.counts)
    if as_json:
        gap = elo_difference(*ours.counts)
        settings = {"elo0": elo0, "elo1": elo1, "alpha": alpha, "beta": beta, "bounds": test.bounds}
        found = {"llr": test.llr(*ours.counts), "elo": gap.value, "elo_interval": [gap.low, gap.high]}
        show_json({"verdict": verdict, **found, **settings, **run.describe()})
    else:
        verdicts = {
            "h1": f"{ours.bot} is better than {theirs.bot}"
            if elo0 == 0
            else f"{ours.bot}'s lead over {theirs.bot} is above {elo0:g} Elo",
            "h0": f"{ours.bot} is not {elo1:g} Elo better than {theirs.bot}",
            None: "Undecided: more matches are needed",
        }
        say(f"{verdicts[verdict]}.\nWon {ours.wins}, drew {ours.draws}, lost {ours.losses}.")
        say(f"{_evidence(test, ours)}.\n{run.summary()}")
    run.finish()


def _evidence(test: Sprt, record: BotResults) -> str:
    gap, (lower, upper) = elo_difference(*record.counts), test.bounds
    return (
        f"Elo {gap.value:+.0f} ({gap.low:+.0f} to {gap.high:+.0f}), "
        f"LLR {test.llr(*record.counts):+.2f} (ends {lower:+.2f}, {upper:+.2f})"
    )


class _SeriesRun:
    """A series as the user watches it: progress, mistakes, and the results so far after Ctrl-C or SIGTERM."""

    def __init__(
        self,
        game: str,
        sources: Sequence[str],
        seats: int,
        pairs: Sequence[str] | None,
        seed: str | None,
        save: Path | None,
        settings: RunSettings,
    ) -> None:
        rules = get_game(game)
        options = rated_options(rules, seats, pairs)
        if seats > len(sources):
            raise KitError(f"{seats} seats need {seats} bots, not {len(sources)}. A bot may be named more than once.")
        seed = secrets.token_hex(4) if seed is None else seed
        self.series = Series(rules.slug, options, sources, seats, seed, save, settings)
        self.results = SeriesResults(self.series.names)
        self._mistakes: Counter[tuple[str, str]] = Counter()
        self._seconds = 0.0
        self._stopped_by: int | None = None
        for spec in self.series.specs:
            if spec.kind == "wasm" or (spec.kind == "python" and settings.sandbox):
                with slow_sandbox_notice():
                    load_bot(spec, settings).close()  # compiled once here, and not under the progress bar
        if save:
            if any(save.glob("match-*.json")):
                raise KitError(f"{save} holds saved matches already. Name another folder, or empty it.")
            save.mkdir(parents=True, exist_ok=True)

    def play(
        self, matches: int, jobs: int | None, status: Callable[[SeriesResults], str], until: Callable[[], bool] = bool
    ) -> None:
        screen = console(stderr=True)
        text = TextColumn("{task.description}", markup=False)
        columns = BarColumn(12), MofNCompleteColumn(), text
        # One job is for debugging, and a debugger's prompt can't share the screen with a bar.
        progress = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal or jobs == 1)
        task = progress.add_task("", total=matches)
        began = shown = time.perf_counter()
        before = signal.signal(signal.SIGTERM, self._terminate)
        try:
            with progress, closing(play_series(self.series, matches, jobs or all_cores())) as series:
                for played in series:
                    self.results.add(played)
                    for bot, mistake, report in played.mistakes:
                        self._mistakes[bot, mistake.summary] += 1
                        if self._mistakes[bot, mistake.summary] <= _REPORTS_OF_EACH_MISTAKE:
                            warn(f"{report}\n")
                    if until():
                        break
                    if time.perf_counter() - shown > 0.05:
                        shown = time.perf_counter()
                        progress.update(
                            task, completed=self.results.matches, description=printable(status(self.results))
                        )
        except KeyboardInterrupt:
            self._stopped_by = self._stopped_by or signal.SIGINT
        finally:
            signal.signal(signal.SIGTERM, before)
        self._seconds = time.perf_counter() - began

    def _terminate(self, number: int, _: object) -> None:
        if self._stopped_by is None:  # `timeout` sends it twice
            self._stopped_by = number
            raise KeyboardInterrupt

    def describe(self) -> dict[str, Any]:
        series = self.series
        return {
            "game": series.game,
            "options": series.options,
            "seats": series.seats,
            "seed": series.seed,
            "matches": self.results.matches,
            "moves": self.results.moves,
            "seconds": round(self._seconds, 4),
            "bots": [record.describe() for record in self.results.records],
        }

    def summary(self) -> str:
        return (
            f"{self.results.matches:,} matches of {self.series.game}, {self.results.moves:,} moves, "
            f"{self._seconds:.1f} s. Repeat with --seed {self.series.seed}."
        )

    def finish(self) -> None:
        for (bot, kind), count in self._mistakes.items():
            if count > _REPORTS_OF_EACH_MISTAKE:
                warn(f"{bot} made the same mistake {count:,} times: {kind}.")
        if self._stopped_by:
            warn("Stopped early.")
            raise typer.Exit(128 + self._stopped_by)
