"""Our WASI functions, called as a hostile program would call them."""

import random
import struct

import pytest

from cardhall.sandbox.wasi.calls import System
from cardhall.sandbox.wasi.files import Folder
from cardhall.sandbox.wasi.linking import SIGNATURES, call
from cardhall.sandbox.wasi.memory import Errno, GuestMemory

SIZE, GUARD = 512, b"SECRET!!" * 8
FOLDER = Folder({"w": b"0123456789", "data/é": b"x"})
OFFERED = [name for name in SIGNATURES if hasattr(System, name) and name != "proc_exit"]


class Program:
    """Its memory lies inside a larger buffer, in which a stray read or write would show. It is its own meter."""

    def __init__(self, memory=bytes(SIZE)):
        self.buffer = bytearray(GUARD + memory + GUARD)
        self.store, self.fuel, self.printed, self.turns = self, 0, "", 1
        self.system = System(self, FOLDER, "seed", self.wait_for_next)
        self.system.start_turn(b"turn\n", 10**15)
        self.memory = self.system.memory = GuestMemory(memoryview(self.buffer)[len(GUARD) : -len(GUARD)])

    def __call__(self, name, *arguments):
        return call(self.system, name, arguments)

    def number(self, address):
        return int.from_bytes(self.memory.span(address, 8), "little")

    def open(self, path, how=0, rights=2):
        self.memory.write(300, path.encode())
        return self("path_open", 3, 0, 300, len(path.encode()), how, rights, 0, 0, 400)

    def wait_for_next(self):
        self.system.input += b"next\n"
        self.turns += 1

    @property
    def written(self):
        return self.system.output + self.printed.encode()

    def print(self, text):
        self.printed += text

    def charge(self, fuel):
        assert fuel >= 0
        self.fuel -= fuel
        return self.fuel

    def get_fuel(self):
        return self.fuel

    def set_fuel(self, fuel):
        self.fuel = fuel


EDGES = [SIZE - 8, SIZE - 4, SIZE - 1, SIZE, SIZE + 1, 2**31 - 1, -(2**31), -8, -1]


@pytest.mark.parametrize("name", OFFERED)
def test_bad_pointers_and_lengths_get_an_error_number_and_touch_nothing_outside(name):
    for seed in range(30):
        call_wildly(name, random.Random(f"{name} {seed}"))


def call_wildly(name, rng):
    def number(kind="i"):
        return rng.choice([*range(6), *range(6), 8, 48, 96, *EDGES, *[2**63 - 1, -(2**63)] * (kind == "I")])

    program = Program(struct.pack(f"<{SIZE // 4}i", *(number() for _ in range(SIZE // 4))))
    program.open("w")
    for each in rng.choices([name, name, name, *rng.sample(OFFERED, 2)], k=60):
        assert program(each, *map(number, SIGNATURES[each])) in {0, *Errno}
    assert program.buffer[: len(GUARD)] == program.buffer[-len(GUARD) :] == GUARD
    assert b"SECRET" not in program.written + bytes(program.memory.span(0, SIZE))


@pytest.mark.parametrize(("address", "length"), [(SIZE - 3, 4), (SIZE + 1, 0), (-1, 1), (0, -1), (2**31, 2**31)])
def test_a_buffer_that_leaves_the_memory_is_a_fault(address, length):
    program = Program()
    program.memory.pack("<II", 0, address % 2**32, length % 2**32)
    calls = [("fd_read", 0, 0, 1, 8), ("fd_write", 1, 0, 1, 8), ("random_get", address, length)]
    assert [program(*each) for each in calls] == [Errno.FAULT] * 3
    assert (program.system.input, program.written) == (b"turn\n", b"")


def test_it_can_open_its_own_files_and_no_others_and_change_none():
    program = Program()
    assert [program.open(path) for path in ("w", "/./data/../w", "data/e\u0301")] == [0, 0, 0]
    assert {program.open(path) for path in ("/etc/passwd", "../../etc/passwd", "w\0")} == {Errno.NOENT}
    assert {program.open("new", how=1), program.open("w", how=8), program.open("w", rights=64)} == {Errno.ROFS}
    assert program("fd_write", 4, 0, 0, 8) == Errno.BADF
    assert [program.open("w") for _ in range(300)][-1] == Errno.MFILE


def test_the_network_and_all_that_would_change_a_file_are_not_offered():
    refused = set(SIGNATURES) - {*OFFERED, "proc_exit"}
    assert {"sock_accept", "sock_send", "path_unlink_file", "path_rename", "fd_pwrite"} <= refused
    assert {Program()(name, *[0] * len(SIGNATURES[name])) for name in refused} == {Errno.NOSYS}


def test_the_clock_is_fuel_and_sleeping_moves_it_on():
    program = Program()
    program.charge(123)
    program.memory.pack("<QB7xI4xQ8xH6x", 0, 77, 0, 1, 10**9, 0)
    assert program("poll_oneoff", 0, 100, 1, 200) == program("clock_time_get", 1, 0, 208) == 0
    assert [program.number(address) for address in (100, 200, 208)] == [77, 1, 10**9 + 123]


def test_a_program_that_will_not_block_may_read_ahead_until_it_has_answered():
    program = Program()
    program.memory.pack("<II", 0, 100, 50)
    assert program("fd_fdstat_set_flags", 0, 4) == 0
    assert ([program("fd_read", 0, 0, 1, 8) for _ in range(2)], program.turns) == ([0, Errno.AGAIN], 1)
    program.system.output += b"draw\n"
    assert (program("fd_read", 0, 0, 1, 8), program.turns) == (0, 2)


def test_a_write_of_the_same_memory_many_times_over_takes_only_its_start():
    program = Program(struct.pack("<II", 0, 2**20) * 1024 + bytes(2**20))
    assert program("fd_write", 2, 0, 1024, 9000) == 0
    assert program.number(9000) == len(program.written) == 128 * 1024
