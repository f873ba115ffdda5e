"""Hosted bots in C and with a network: `python -m benchmarks.languages [speed] [memory] [networks]`.

It needs the C compiler that .ci/run installs.
"""

import json
import random
import sys
from array import array
from itertools import pairwise
from statistics import median

import psutil

from cardhall.bots.match import BotMatch
from cardhall.bots.observation import action_numbers, observe
from cardhall.rules import get_game
from cardhall.sandbox import FuelLimits, SandboxedSeat, load_program, read_files, read_upload
from cardhall.starters import STARTERS
from tests.support.compilers import build
from tests.support.sandbox import SEED, play
from tests.support.servers import ROOT

from . import hosted, rig
from .rig import Ratio, report

ROUNDS = 3
LIVE_SEATS, WORKER_MB = 256, 1024
WIDTHS = (256, 512, 1000, 1024)


# The arithmetic of a network as large as an upload may be. It answers with the sum, so that none can be skipped.
C_WEIGHTS = 8_000_000
C_NETWORK = b"""
#include <stdio.h>
static float weights[%d], inputs[2000];
int main(void) {
  fread(weights, 1, sizeof weights, fopen("weights.bin", "rb"));
  char *turn = NULL;
  for (size_t size = 0; getline(&turn, &size, stdin) > 0; fflush(stdout)) {
    float sum = 0;
    inputs[size %% 2000] = turn[0];
    for (float *unit = weights; unit < weights + sizeof weights / 4; unit += 2000)
      for (int i = 0; i < 2000; i++) sum += unit[i] * inputs[i];
    printf("%%f\\n", sum);
  }
}
"""


def built(source: bytes) -> bytes:
    with rig.scratch() as folder:
        (folder / "bot.c").write_bytes(source)
        return build("c", folder).read_bytes()


def c_starter() -> bytes:
    return built(STARTERS["c"].files()["bot.c"])


def speed() -> None:
    print("The C starter beside the Python tactician: stored, rated moves, in rounds that take turns")
    with rig.cardhall(None) as server:
        pairs = hosted.Pair(server, c_starter()), hosted.Pair(server)
        for pair in pairs:
            pair.play(2)
        c, python = zip(*([pair.play(hosted.MATCHES) for pair in pairs] for _ in range(ROUNDS)), strict=True)
    rates = [[work.rate for work in side] for side in (c, python)]
    cpu = [[1000 * (work.cpu_seconds or 0) / work.moves for work in side] for side in (c, python)]
    report("moves a second", f"{median(rates[0]):,.0f} and {median(rates[1]):,.0f}")
    report("as a ratio (target 1x)", str(Ratio(*rates)), Ratio(*rates).median >= 1)
    report("ms of CPU a move", f"{median(cpu[0]):.3f} and {median(cpu[1]):.3f}; {Ratio(*cpu)}")


def memory() -> None:
    program, before, seats = load_program(read_upload("bot.wasm", c_starter())), rig.memory_mb(psutil.Process()), []
    for number in range(LIVE_SEATS):
        seats.append(seat := SandboxedSeat(program))
        match = BotMatch(get_game("uno-flip"), 2, SEED, {"max_moves": 100}, str(number))
        while (asked := match.next_to_ask()) is not None:
            turn = match.turn(asked)
            match.move(asked, (seat.ask(turn).action if asked == 0 else None) or turn.legal[0])
    grown = rig.memory_mb(psutil.Process()) - before
    report(f"{len(seats)} live instances of the C starter", f"{grown:.0f} MB (limit {WORKER_MB})", grown < WORKER_MB)


def networks() -> None:
    """Random weights cost what trained ones do."""
    print("examples/network/bot.py with two hidden layers: millions of fuel for its first turn, and at most after it")
    inputs, rng = len(observe(BotMatch(get_game("uno"), 2, SEED, {}, "").turn(0))), random.Random(0)
    for width in WIDTHS:
        sizes = [inputs, width, width, len(action_numbers("uno"))]
        count = sum((before + 1) * units for before, units in pairwise(sizes))
        files = {
            "bot.py": (ROOT / "examples/network/bot.py").read_text(),
            "sizes.json": json.dumps(sizes),
            "weights.bin": array("f", (rng.random() - 0.5 for _ in range(count))).tobytes(),
        }
        first, *later = replies = play(load_program(read_files(files)), "uno", moves=40)[0]
        most = max(reply.fuel for reply in later)
        fits = most <= FuelLimits().allowance and not any(reply.mistake for reply in replies)
        figures = f"{first.fuel / 1e6:,.0f}, {most / 1e6:,.0f}: {'fits' if fits else 'too large'}"
        report(f"{sizes}, {count:,} weights", figures)
    files = {"bot.wasm": built(C_NETWORK % C_WEIGHTS), "weights.bin": bytes(4 * C_WEIGHTS)}
    first, second, *_ = play(load_program(read_files(files)), "uno", moves=10)[0]
    report(f"{C_WEIGHTS:,} weights in C", f"{first.fuel / 1e6:,.0f}, {second.fuel / 1e6:,.0f}")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed", "memory", "networks"]:
        {"speed": speed, "memory": memory, "networks": networks}[name]()
