"""A series of local matches on all cores. One seed gives the same matches however many cores play them."""

import hashlib
import itertools
import json
import multiprocessing
import os
import random
import signal
import sys
import threading
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from multiprocessing.connection import Connection, wait
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from cardhall.rules import Options, get_game

from .errors import KitError
from .loading import Bot, load_bot
from .local import LocalMatch
from .mistakes import Mistake

# Long enough that handing out work costs little, and short enough for a lively progress bar.
_BATCH_SECONDS = 0.1


@dataclass(frozen=True)
class Series:
    game: str
    options: Options
    sources: Sequence[str]
    """Each bot's file, or its house name."""
    seats: int
    seed: str
    save_to: Path | None = None

    @cached_property
    def _groups(self) -> list[tuple[int, ...]]:
        return list(itertools.combinations(range(len(self.sources)), self.seats))

    def lineup(self, index: int) -> list[int]:
        """The bot in each seat. Every table plays once in each rotation before the next table's turn."""
        block, shift = divmod(index, self.seats)
        table = list(self._groups[block % len(self._groups)])
        if self.seats > 2:
            # Attacks land on neighbours, so rotating alone would always feed one bot to the same other.
            random.Random(block).shuffle(table)
        return table[shift:] + table[:shift]

    def load_bots(self) -> list[Bot]:
        """The bots, under names that tell them apart."""
        with redirect_stdout(sys.stderr):
            bots = [load_bot(source) for source in self.sources]
        short = [bot.name for bot in bots]
        names = [
            name if short.count(name) == self.sources.count(source) else source
            for name, source in zip(short, self.sources, strict=True)
        ]
        return [
            Bot(f"{name} #{names[: index + 1].count(name)}" if names.count(name) > 1 else name, bot.choose)
            for index, (name, bot) in enumerate(zip(names, bots, strict=True))
        ]


class Played(NamedTuple):
    """What is kept of one match. The lists go by seat."""

    lineup: list[int]
    ranks: list[int]
    moves: list[int]
    thinking: list[float]
    slowest: list[float]
    mistakes: list[Mistake]


def play_series(series: Series, bots: Sequence[Bot], matches: int, jobs: int) -> Generator[Played, None, None]:
    """The matches in order. Close the generator to stop early. With one job, `bots` play in this process."""
    if min(jobs, matches) == 1:
        for index in range(matches):
            yield _play(series, bots, index)
    else:
        yield from _play_in_workers(series, matches, min(jobs, matches))


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _play(series: Series, bots: Sequence[Bot], index: int) -> Played:
    seed = hashlib.sha256(os.fsencode(f"{series.seed}:{index}")).digest()
    lineup = series.lineup(index)
    seated = [bots[number] for number in lineup]
    match = LocalMatch(str(index + 1), get_game(series.game), [bot.name for bot in seated], seed, series.options)
    mistakes: list[Mistake] = []
    random.seed(b"bots" + seed)  # so that a bot that uses `random` itself repeats too
    with redirect_stdout(sys.stderr):  # a bot's prints stay out of the results
        match.play_out(seated, mistakes.append)
    if series.save_to:
        (series.save_to / f"match-{index + 1:05}.json").write_text(json.dumps(match.export()) + "\n")
    result = match.referee.result
    assert result is not None
    return Played(lineup, result.ranks, match.referee.turns, match.thinking, match.slowest, mistakes)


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
                batches.append(pool.submit(_play_batch, range(handed_out, handed_out + count)))
                handed_out += count
            played, seconds = batches.popleft().result()
            size = min(int(_BATCH_SECONDS * len(played) / seconds), 4 * len(played))
            yield from played
    except BrokenExecutor:
        raise KitError("A process died in mid-match: a bot crashed it, or memory ran out. Try `--jobs 1`.") from None
    finally:
        our_end.close()
        pool.shutdown()
        stop_pipe.close()


_worker: tuple[Series, list[Bot]]


def _start_worker(series: Series, stop_pipe: Connection) -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=(stop_pipe,), daemon=True).start()
    _worker = series, series.load_bots()


def _exit_when_closed(stop_pipe: Connection) -> None:
    """End when the arena closes its end or dies, even if a bot is stuck in a loop."""
    wait([stop_pipe])
    os._exit(0)


def _play_batch(indexes: range) -> tuple[list[Played], float]:
    began = perf_counter()
    return [_play(*_worker, index) for index in indexes], perf_counter() - began
