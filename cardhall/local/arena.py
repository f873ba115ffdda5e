"""A series of local matches on all cores. One seed gives the same matches however many cores play them."""

import hashlib
import itertools
import json
import multiprocessing
import os
import random
import signal
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from multiprocessing.connection import Connection, wait
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from cardhall.bots.fuel import FuelUse
from cardhall.bots.runners.processes import SPAWN_LOCK, ignore_ctrl_c, spawning
from cardhall.errors import KitError
from cardhall.rules import Options, get_game

from .loading import Bot, RunSettings, load_bot
from .match import LocalMatch
from .mistakes import Report
from .specs import BotSpec, distinct_names, read_spec

# Long enough that handing out work costs little, and short enough for a lively progress bar.
_BATCH_SECONDS = 0.1


@dataclass(frozen=True)
class Series:
    game: str
    options: Options
    sources: Sequence[str]
    """Each bot, as the user typed it."""
    seats: int
    seed: str
    save_to: Path | None = None
    settings: RunSettings = field(default_factory=RunSettings)

    @cached_property
    def specs(self) -> list[BotSpec]:
        return [read_spec(source) for source in self.sources]

    @cached_property
    def names(self) -> list[str]:
        return distinct_names(self.specs)

    @cached_property
    def _groups(self) -> list[tuple[int, ...]]:
        return list(itertools.combinations(range(len(self.sources)), self.seats))

    def lineup(self, index: int) -> list[int]:
        """The bot in each seat. Each group of bots plays once in every rotation, and then the next group does."""
        block, shift = divmod(index, self.seats)
        table = list(self._groups[block % len(self._groups)])
        if self.seats > 2:
            # Attacks land on neighbours, so rotating alone would always aim one bot's at the same opponent.
            random.Random(block).shuffle(table)
        return table[shift:] + table[:shift]


class Played(NamedTuple):
    """What is kept of one match. The lists go by seat."""

    lineup: list[int]
    ranks: list[int]
    moves: list[int]
    thinking: list[float]
    slowest: list[float]
    mistakes: list[Report]
    fuel: list[FuelUse]


def play_series(series: Series, matches: int, jobs: int) -> Generator[Played, None, None]:
    """The matches in order. Close the generator to stop early. With one job, a bot may use `breakpoint()`."""
    if min(jobs, matches) > 1:
        yield from _play_in_workers(series, matches, min(jobs, matches))
        return
    with ExitStack() as running:
        bots = _load_bots(series, replace(series.settings, debuggable=True), running)
        for index in range(matches):
            yield _play(series, bots, index)


def _load_bots(series: Series, settings: RunSettings, running: ExitStack) -> list[Bot]:
    bots = []
    for spec, name in zip(series.specs, series.names, strict=True):
        bots.append(load_bot(spec, settings, name))
        running.callback(bots[-1].close)
    return bots


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(series: Series, bots: Sequence[Bot], index: int) -> Played:
    seed = hashlib.sha256(os.fsencode(f"{series.seed}:{index}")).digest()
    lineup = series.lineup(index)
    seated = [bots[number] for number in lineup]
    match = LocalMatch(str(index + 1), get_game(series.game), [bot.name for bot in seated], seed, series.options)
    mistakes: list[Report] = []
    match.play_out(seated, mistakes.append)
    if series.save_to:
        (series.save_to / f"match-{index + 1:05}.json").write_text(json.dumps(match.export()) + "\n")
    result = match.referee.result
    assert result is not None
    return Played(lineup, result.ranks, match.referee.turns, match.thinking, match.slowest, mistakes, match.fuel)


def _play_in_workers(series: Series, matches: int, jobs: int) -> Generator[Played, None, None]:
    # A fork would copy the progress bar's thread, and whatever the bots started, in a broken state.
    context = multiprocessing.get_context("spawn")
    stop_pipe, our_end = context.Pipe(duplex=False)
    batches: deque[Future[tuple[list[Played], float]]] = deque()
    handed_out, size = 0, 1
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (series, stop_pipe))
    try:
        while batches or handed_out < matches:
            while handed_out < matches and len(batches) < 4 * jobs:
                count = max(1, min(size, (matches - handed_out) // (2 * jobs)))
                with spawning():
                    batches.append(pool.submit(_play_batch, range(handed_out, handed_out + count)))
                handed_out += count
            played, seconds = batches.popleft().result()
            size = min(int(_BATCH_SECONDS * len(played) / seconds), 4 * len(played))
            yield from played
    except BrokenExecutor:
        raise KitError(
            "One of the arena's processes was killed, perhaps for lack of memory. Try fewer --jobs."
        ) from None
    finally:
        our_end.close()
        pool.shutdown()
        stop_pipe.close()


class _Worker:
    """One of the arena's processes. It starts its own copy of each bot."""

    def __init__(self, series: Series, stop_pipe: Connection) -> None:
        self._series, self._running = series, ExitStack()
        ignore_ctrl_c()
        signal.signal(signal.SIGTERM, lambda *_: None)  # sent to the whole group, it is the arena's to handle
        threading.Thread(target=self._exit_when_closed, args=(stop_pipe,)).start()

    @cached_property
    def _bots(self) -> list[Bot]:
        return _load_bots(self._series, self._series.settings, self._running)

    def play(self, indexes: range) -> tuple[list[Played], float]:
        bots, began = self._bots, perf_counter()
        return [_play(self._series, bots, index) for index in indexes], perf_counter() - began

    def _exit_when_closed(self, stop_pipe: Connection) -> None:
        """End when the arena closes its end or dies, even in mid-match."""
        wait([stop_pipe])
        try:
            self._running.close()
        finally:
            with SPAWN_LOCK:
                os._exit(0)


_worker: _Worker


def _start_worker(series: Series, stop_pipe: Connection) -> None:
    global _worker
    _worker = _Worker(series, stop_pipe)


def _play_batch(indexes: range) -> tuple[list[Played], float]:
    return _worker.play(indexes)
