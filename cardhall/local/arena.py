"""A series of local matches on all cores. One seed gives the same matches however many cores play them."""

import json
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from multiprocessing.connection import Connection, wait
from time import perf_counter
from typing import NamedTuple

from cardhall.bots.fuel import FuelUse
from cardhall.bots.runners.processes import SPAWN_LOCK, RunSettings, ignore_ctrl_c, spawning
from cardhall.errors import KitError
from cardhall.rules import get_game

from .loading import Bot, Report, load_bot
from .match import LocalMatch
from .series import Series

# Long enough that handing out work costs little, and short enough for a lively progress bar.
_BATCH_SECONDS = 0.1


class Played(NamedTuple):
    """What is kept of one match. The lists go by seat."""

    lineup: list[int]
    ranks: list[int]
    moves: list[int]
    thinking: list[float]
    slowest: list[float]
    mistakes: list[Report]
    fuel: list[FuelUse]

    def points(self, bot: int) -> float:
        """The bot's share of the seats that came first."""
        winners = [number for number, rank in zip(self.lineup, self.ranks, strict=True) if rank == 1]
        return winners.count(bot) / len(winners)


def play_series(series: Series, matches: int, jobs: int) -> Generator[Played, None, None]:
    """The matches in order. Close the generator to stop early. With one job, a bot may use `breakpoint()`."""
    if min(jobs, matches) > 1:
        yield from _play_in_workers(series, matches, min(jobs, matches))
        return
    with closing(_RunningBots(series, replace(series.settings, debuggable=True))) as bots:
        yield from map(bots.play, range(matches))


class _RunningBots:
    """One process's copies of the bots. A bot that has several seats at a table has a copy for each."""

    def __init__(self, series: Series, settings: RunSettings) -> None:
        self._series, self._settings = series, settings
        self._copies: dict[tuple[int, int], Bot] = {}

    def play(self, index: int) -> Played:
        series, lineup = self._series, self._series.lineup(index)
        seated = self._seated(index, lineup)
        game, names = get_game(series.game), [bot.name for bot in seated]
        match = LocalMatch(series.match_name(index), game, names, series.match_seed(index), series.options)
        mistakes: list[Report] = []
        match.play_out(seated, mistakes.append)
        if series.save_to:
            (series.save_to / f"match-{index + 1:05}.json").write_text(json.dumps(match.export()) + "\n")
        result = match.referee.result
        assert result is not None
        return Played(lineup, result.ranks, match.referee.turns, match.thinking, match.slowest, mistakes, match.fuel)

    def _seated(self, index: int, lineup: list[int]) -> list[Bot]:
        series = self._series
        for key in [key for key in self._copies if key[0] < series.finished_bots(index)]:
            self._copies.pop(key).close()
        keys = [(number, lineup[:seat].count(number)) for seat, number in enumerate(lineup)]
        for number, copy in keys:
            if (number, copy) not in self._copies:
                self._copies[number, copy] = load_bot(series.specs[number], self._settings, series.names[number])
        return [self._copies[key] for key in keys]

    def close(self) -> None:
        with ExitStack() as closing_all:
            for bot in list(self._copies.values()):
                closing_all.callback(bot.close)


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


_workers_bots: _RunningBots


def _start_worker(series: Series, stop_pipe: Connection) -> None:
    """Each of the arena's processes starts its own copy of each bot."""
    global _workers_bots
    _workers_bots = _RunningBots(series, series.settings)
    ignore_ctrl_c()
    signal.signal(signal.SIGTERM, lambda *_: None)  # sent to the whole group, it is the arena's to handle
    threading.Thread(target=_exit_when_closed, args=(stop_pipe,)).start()


def _play_batch(indexes: range) -> tuple[list[Played], float]:
    began = perf_counter()
    return [_workers_bots.play(index) for index in indexes], perf_counter() - began


def _exit_when_closed(stop_pipe: Connection) -> None:
    """End when the arena closes its end or dies, even in mid-match."""
    wait([stop_pipe])
    try:
        _workers_bots.close()
    finally:
        with SPAWN_LOCK:
            os._exit(0)
