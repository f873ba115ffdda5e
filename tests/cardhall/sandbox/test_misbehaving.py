"""A Python bot that misbehaves hurts only itself, and learns nothing."""

import pytest

from cardhall.sandbox import FuelLimits, limits
from tests.support.sandbox import SEED, doing, first_reply, play, python_program

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]  # the first test may have to build the runner
LITTLE = FuelLimits(10**8, 10**8)


@pytest.mark.parametrize(
    "loop", ["while True: pass", "while True: time.time()", "while True: bytes(10**6) * 9", "9 ** 9 ** 9"]
)
def test_a_loop_runs_out_of_fuel_and_what_it_printed_is_kept(loop):
    reply = first_reply(python_program(doing(f"print('start')\n{loop}", "import time")), LITTLE)
    assert (reply.action, reply.mistake, reply.fuel, reply.note) == (None, "out_of_fuel", 2 * 10**8, "start")


def test_after_a_trap_the_bot_starts_afresh_with_the_whole_log():
    code = doing("""
        print(len(turn.notes), turn.log[0]["kind"])
        turn.notes[turn.number] = True
        while turn.number == 1: pass
    """)
    replies, _ = play(python_program(code), fuel=LITTLE)
    assert [(reply.note, reply.mistake) for reply in replies[:4]] == [
        ("0 start", None),
        ("1 start", "out_of_fuel"),
        ("0 start", None),
        ("1 start", None),
    ]


def test_printing_without_end_keeps_only_the_start():
    reply = first_reply(python_program(doing("while True: print('spam')")), LITTLE)
    assert reply.mistake == "out_of_fuel"
    assert len(reply.note) == limits.PRINTED_CHARS
    assert reply.note.endswith("[cut short]")


def test_the_limits_hold_for_a_bot_that_calls_the_host_itself():
    reply = first_reply(python_program(doing("while True: wit_world.print('x' * 10**5)", "import wit_world")), LITTLE)
    assert (reply.mistake, len(reply.note)) == ("out_of_fuel", limits.PRINTED_CHARS)


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("bytearray(10**9)", "MemoryError"),
        ("while True: kept.append(bytes(10**6))", "MemoryError"),
        ("choose(turn)", "RecursionError"),
        ("sys.setrecursionlimit(10**8); f = lambda: list(map(lambda _: f(), [0])); f()", "ecurs"),
        ("sys.exit(3)", "SystemExit: 3"),
        ("exit()", "SystemExit"),
        ("os._exit(1)", "SystemExit: 1"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("os.abort()", "can't use os.abort"),
        ("input()", "EOFError"),
        ("open('/etc/passwd')", "FileNotFoundError"),
        ("open('../../etc/passwd')", "FileNotFoundError"),
        ("import io; io.FileIO('/etc/passwd')", "FileNotFoundError"),
        ("open('log.txt', 'w')", "can't write files"),
        ("os.mkdir('x')", "can't use os.mkdir"),
        ("import socket; socket.socket()", "can't use the network"),
        ("import subprocess; subprocess.run('ls')", "does not support processes"),
        ("import asyncio; asyncio.run(asyncio.Event().wait())", "would wait for ever"),
        ("import threading; threading.Thread().start()", "can't start new thread"),
        ("import _random; _random.Random()", "It crashed"),
    ],
)
def test_it_costs_one_move_and_the_bot_plays_on(body, said):
    code = doing(f"if turn.number == 0:\n    {body}", "import os, sys\nkept = []")
    replies, _ = play(python_program(code), moves=10)
    assert replies[0].mistake == "error"
    assert said in replies[0].detail
    assert replies[-1].action is not None


def test_there_are_no_files_but_its_own_and_no_environment(monkeypatch):
    monkeypatch.setenv("CARDHALL_SECRET_KEY", "secret")
    code = doing("print(os.listdir('/'), os.listdir(), dict(os.environ), sys.argv)", "import os, sys")
    assert first_reply(python_program(code)).note == "['bot'] ['bot.py'] {} ['bot.py']"


def test_neither_the_seed_nor_a_game_is_anywhere_in_its_objects():
    code = doing(
        f"""
        gc.unfreeze()
        objects = gc.get_objects()
        texts = [x for x in gc.get_referents(*objects) if isinstance(x, (str, bytes)) and len(x) >= 32]
        def holds(start, end):
            return any(start in x and end in x for x in texts if type(x) is type(start))
        print(
            holds({SEED.hex()[:24]!r}, {SEED.hex()[-24:]!r}),
            {SEED[:16]!r} in [x[:16] for x in texts if len(x) == 32],
            any(isinstance(x, Game) for x in objects),
            any(event["type"] == "private" for event in turn.events),
            holds(turn._seed.hex()[:24], turn._seed.hex()[-24:]),
        )
        """,
        before="import gc\nfrom cardhall.rules import Game",
    )
    # The last is the turn's own seed, which shows that the search can find one.
    assert first_reply(python_program(code)).note == "False False False False True"


def test_nothing_passes_from_one_seat_to_the_next():
    program = python_program(doing("print(hasattr(sys, 'left')); sys.left = 1", "import sys"))
    assert [first_reply(program).note for _ in range(2)] == ["False", "False"]
