"""Watching a series of local matches, for `arena`, `duel` and `gauntlet`."""

import secrets
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

from cardhall.bots.runners.function import OLD_PYTHON
from cardhall.bots.runners.processes import CORES, RunSettings
from cardhall.errors import KitError
from cardhall.local.arena import Played, play_series
from cardhall.local.loading import load_bot
from cardhall.local.results import SeriesResults
from cardhall.local.series import Series
from cardhall.wording import printable

from .options import JsonOption, MoveSecondsOption, SandboxOption, Setup, optional
from .output import console, warn

SeedOption = Annotated[str | None, typer.Option(metavar="TEXT", help="The same seed plays the same matches.")]


@dataclass
class SeriesOptions(Setup):
    jobs: int | None = optional(
        "--jobs", "-j", min=1, max=512, metavar="N", help="Processes; by default one a core. Use 1 to debug."
    )
    save: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each match here, to replay.")] = None
    move_seconds: MoveSecondsOption = None
    sandbox: SandboxOption = False
    as_json: JsonOption = False

    def series(self, kind: type[Series], sources: list[str], seats: int, seed: str | None, **running: Any) -> Series:
        """`running` has any further `RunSettings`."""
        settings = RunSettings(self.move_seconds, sandbox=self.sandbox, **running)
        seed = secrets.token_hex(4) if seed is None else seed
        return kind(self.game, self.options(seats), sources, seats, seed, self.save, settings)


def _reports_of(summary: str) -> int:
    return 1 if summary == OLD_PYTHON else 2


class SeriesRun:
    """A series as the user watches it: progress, mistakes, and the results so far after Ctrl-C or SIGTERM."""

    def __init__(self, series: Series) -> None:
        self.series, self.results = series, SeriesResults(series.names)
        self._mistakes: Counter[tuple[str, str]] = Counter()
        self._seconds = 0.0
        self._stopped_by: int | None = None
        for spec in series.specs:
            if spec.kind == "wasm" or (spec.kind == "python" and series.settings.sandbox):
                load_bot(spec, series.settings).close()  # compiled once here, and not under the progress bar
        if save := series.save_to:
            if any(save.glob("match-*.json")):
                raise KitError(f"{save} holds saved matches already. Name another folder, or empty it.")
            save.mkdir(parents=True, exist_ok=True)

    def play(
        self,
        matches: int,
        jobs: int | None,
        status: Callable[[], str],
        take: Callable[[Played], bool | None] | None = None,
    ) -> None:
        """`take` is given each match in order, and ends the series by answering True."""
        screen = console(stderr=True)
        text = TextColumn("{task.description}", markup=False)
        columns = BarColumn(12), MofNCompleteColumn(), text
        # One job is for debugging, and a debugger's prompt can't share the screen with a bar.
        progress = Progress(*columns, console=screen, transient=True, disable=not screen.is_terminal or jobs == 1)
        task = progress.add_task("", total=matches)
        began = shown = time.perf_counter()
        before = signal.signal(signal.SIGTERM, self._terminate)
        try:
            with progress, closing(play_series(self.series, matches, jobs or CORES)) as series:
                for played in series:
                    self.results.add(played)
                    for bot, mistake, report, _ in played.mistakes:
                        self._mistakes[bot, mistake.summary] += 1
                        if self._mistakes[bot, mistake.summary] <= _reports_of(mistake.summary):
                            warn(f"{report}\n")
                    if take and take(played):
                        break
                    if time.perf_counter() - shown > 0.05:  # a round can take less time than working out the status
                        shown = time.perf_counter()
                        progress.update(task, completed=self.results.matches, description=printable(status()))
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
            if count > _reports_of(kind):
                warn(f"{bot} made the same mistake {count:,} times: {kind}.")
        if self._stopped_by:
            warn("Stopped early.")
            raise typer.Exit(128 + self._stopped_by)
