"""A bot can't crash the process that runs it, and a slow or small machine costs a bot nothing."""

import subprocess
import sys
import time

import pytest

from cardhall.sandbox import FuelLimits, limits, load_program, read_upload
from cardhall.sandbox.wasi.calls import System
from tests.support.sandbox import component, first_reply, wasi_module
from tests.support.servers import ROOT

pytestmark = pytest.mark.slow
ENDLESS = "(loop $again (br $again))"

RECURSING = """
import threading
from cardhall.sandbox import load_program, read_upload
from tests.support.sandbox import component, first_reply, wasi_module

def recurse():
    for wasm in component("(drop (call $choose (i32.const 0) (i32.const 0)))"), wasi_module("(call $start)"):
        print(first_reply(load_program(read_upload("bot.wasm", wasm))).detail)

for _ in range(2):  # the first thread begins before the sandbox can choose its stack
    thread = threading.Thread(target=recurse)
    thread.start()
    thread.join()
recurse()
"""


@pytest.mark.parametrize("stack", ["$(ulimit -Hs)", "1024"])
def test_deep_recursion_is_a_trap_whatever_the_systems_stack(stack):
    command = ["bash", "-c", f'ulimit -s {stack} && exec "$@"', "bash", sys.executable, "-c", RECURSING]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout.count("call stack exhausted")) == (0, 6), done.stderr


def test_a_turn_that_takes_too_much_cpu_time_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS_PER_ASK", 0.1)
    programs = [load_program(read_upload("bot.wasm", wasm)) for wasm in (component(ENDLESS), wasi_module(ENDLESS))]
    for program in programs:
        reply = first_reply(program, FuelLimits(10**15, 0))
        assert (reply.mistake, "stopped after" in reply.detail) == ("out_of_fuel", True)


def test_a_turn_that_is_starved_of_cpu_time_is_not(monkeypatch):
    """The turn waits inside the host, which is all that the watchdog can see of being starved."""
    monkeypatch.setattr(limits, "CPU_SECONDS_PER_ASK", 0.5)
    wait = "(drop (call $sched_yield)) (loop)"
    answer = "(call $write (i32.const 1) (i32.const 100) (i32.const 5))"
    program = load_program(
        read_upload("bot.wasm", wasi_module(f"(call $read) {wait} {answer} (call $read)", r"draw\n"))
    )
    monkeypatch.setattr(System, "sched_yield", lambda _: time.sleep(2.1))
    assert first_reply(program).action == "draw"
