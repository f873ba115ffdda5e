"""Programs that read standard input. These are written by hand; tests/system/test_starters.py uses real compilers."""

import gc
import random
import threading
from contextlib import closing

import pytest
from wasmtime import wat2wasm

from cardhall.bots.match import BotMatch
from cardhall.rules import get_game
from cardhall.sandbox import BadUpload, FuelLimits, SandboxedSeat, cpu_seconds, limits, load_program, read_upload
from cardhall.sandbox.wasi.linking import SIGNATURES
from tests.support.sandbox import SEED, first_reply, play, reply_to, wasi_module

pytestmark = pytest.mark.slow
LITTLE = FuelLimits(10**7, 10**8)
TEXT = r"draw\nMove? oops"


def write(text, fd=1):
    start = TEXT.replace(r"\n", "\n").index(text)
    return f"(call $write (i32.const {fd}) (i32.const {100 + start}) (i32.const {len(text)}))"


ANSWER = write("draw\n")


def program(each_turn):
    return load_program(read_upload("bot.wasm", wasi_module(f"(loop $turn (call $read) {each_turn} (br $turn))", TEXT)))


def a_turn():
    match = BotMatch(get_game("uno"), 2, SEED, {}, "test")
    return match.turn(match.referee.to_act[0])


def test_its_line_is_its_answer_and_standard_error_is_its_note():
    reply = first_reply(program(f"{write('oops', fd=2)} {ANSWER}"))
    assert (reply.action, reply.note, reply.mistake) == ("draw", "oops", None)


@pytest.mark.parametrize(
    ("each_turn", "said", "keeps_its_bank"),
    [
        (f"{ANSWER} (call $proc_exit (i32.const 3))", "It exited with status 3", True),
        (f"{ANSWER} return", "It exited with status 0", True),
        ("", "read past its turn without answering. Read one line, print one line, and then flush", True),
        (write("draw"), "It printed 'draw' with no line end", True),
        (ANSWER + write("Move? "), r"more than an answer: 'draw\nMove? '", True),
        ("(call $write (i32.const 1) (i32.const 0) (i32.const 70000))", "longer than", True),
        (f"{write('oops', fd=2)} unreachable", "oops\nIt crashed", False),
        ("(loop $spin (br $spin))", "ran out of fuel", False),
        (f"(loop $spam {write('oops', fd=2)} (br $spam))", "ran out of fuel", False),
    ],
    ids=["exits", "returns", "never flushes", "no line end", "a prompt", "floods", "panics", "loops", "calls us"],
)
def test_a_mistake_is_named_and_the_next_turn_starts_afresh(each_turn, said, keeps_its_bank):
    with closing(SandboxedSeat(program(each_turn), LITTLE)) as seat:
        for _ in range(2):
            assert said in reply_to(a_turn(), seat).detail
        assert seat.bank == (LITTLE.bank if keeps_its_bank else 0)


def test_what_it_learns_of_time_and_chance_repeats():
    look = """
        (drop (call $clock_time_get (i32.const 0) (i64.const 0) (i32.const 200)))
        (drop (call $random_get (i32.const 208) (i32.const 8)))
        (call $write (i32.const 2) (i32.const 200) (i32.const 16))
    """
    first, again = (play(program(look + ANSWER)) for _ in range(2))
    assert first == again
    assert len({reply.note for reply in first[0]}) == len(first[0])


def test_its_thread_ends_when_its_seat_is_closed_or_dropped_and_its_time_is_counted():
    def threads():
        return [thread for thread in threading.enumerate() if thread.name == "sandbox-program"]

    count = "(i32.store (i32.const 20) (i32.add (i32.load (i32.const 20)) (i32.const 1)))"
    busy = program(
        f"(loop $spin {count} (br_if $spin (i32.lt_u (i32.load (i32.const 20)) (i32.const 40000000)))) {ANSWER}"
    )
    gc.collect()
    before, seats, began = len(threads()), [SandboxedSeat(busy), SandboxedSeat(busy)], cpu_seconds()
    assert [reply_to(a_turn(), seats[n]).action for n in range(2)] == ["draw", "draw"]
    assert cpu_seconds() - began > 0.02
    assert len(threads()) == before + 2
    seats[0].close()
    seats.pop()
    assert len(threads()) == before


def test_wild_calls_through_wasmtime_get_error_numbers():
    rng, calls = random.Random(1), []
    for name in rng.choices([name for name in SIGNATURES if name not in ("proc_exit", "fd_close")], k=1500):
        values = [0, 1, 2, 3, 2**20 - 1, 2**20, 2**31, -1] if name not in ("fd_read", "fd_write") else [2, 3, 2**20, -1]
        arguments = " ".join(f"(i{32 if kind == 'i' else 64}.const {rng.choice(values)})" for kind in SIGNATURES[name])
        calls.append(f"(drop (call ${name} {arguments}))" if name != "poll_oneoff" else "")
    restore = "(i64.store (i32.const 100) (i64.const 0x0a77617264))"
    grow = "(drop (memory.grow (i32.const 1)))"
    reply = first_reply(program(f"{' '.join(calls[:1000])} {grow} {' '.join(calls[1000:])} {restore} {ANSWER}"))
    assert (reply.action, reply.mistake) == ("draw", None)
    assert reply.fuel > 1400 * limits.FUEL_PER_HOST_CALL


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('(module (import "env" "system" (func)))', "needs more than WASI preview 1.*env::system.*wasm32-wasi"),
        ('(module (import "wasi_snapshot_preview1" "fd_read" (func)))', "needs more than WASI preview 1"),
        ('(module (memory (export "memory") 1))', "not a program"),
    ],
)
def test_a_module_that_is_no_wasi_program_is_told_how_to_become_one(text, said):
    with pytest.raises(BadUpload, match=said):
        load_program(read_upload("bot.wasm", bytes(wat2wasm(text))))
