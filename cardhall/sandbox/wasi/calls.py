"""The WASI functions that we offer, under their own names. Each pays for its work in fuel."""

import codecs
import posixpath
import struct
from collections.abc import Callable, Sequence
from random import Random
from typing import NoReturn

from .. import limits
from ..instance import Meter, Trap, out_of_fuel, too_long
from .files import ROOT, STDERR, STDIN, STDOUT, Descriptors, FileType, Folder, Node
from .memory import Errno, GuestMemory, Refusal

_ARGUMENTS = [b"bot.wasm\0"]
_ENVIRONMENT = [b"CARDHALL_TURNS=stdin\0"]
_START_OF_TIME = 1_700_000_000 * 10**9
_LONGEST_SLEEP = 2**62
_MOST_ITEMS, _LONGEST_PATH = 1024, 1024
_LONGEST_WRITE = 2 * limits.ANSWER_BYTES  # a write may always take less than it is given
_FUEL_PER_ITEM = 5000
_LAST_WORDS_CHARS = 1500

_NONBLOCK = 4
_OPEN_FOLDER, _OPEN_TO_CHANGE = 2, 1 | 4 | 8
_RIGHT_TO_WRITE, _ALL_RIGHTS = 1 << 6, 2**30 - 1
_TIMER, _READABLE = 0, 1


class System:
    """A function raises Refusal to give the program an error number, and Trap to stop it."""

    def __init__(self, meter: Meter, folder: Folder, seed: str, wait_for_next_turn: Callable[[], None]) -> None:
        self._meter, self._folder, self._wait_for_next_turn = meter, folder, wait_for_next_turn
        self.memory = GuestMemory(memoryview(b""))
        self.input = bytearray()  # what is still unread
        self.output, self.last_words = bytearray(), ""  # this turn's standard output, and the end of its standard error
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._open, self._random = Descriptors(folder.find("/", "")), Random(seed)
        self._slept = self._used_when_empty = 0

    def start_turn(self, message: bytes, fuel: int) -> None:
        self._used_when_empty = self._fuel_used() + fuel
        self._meter.store.set_fuel(fuel)
        self.input += message
        self.output, self.last_words = bytearray(), ""

    def charge(self, fuel: int) -> None:
        if not self._meter.charge(fuel):
            raise out_of_fuel()

    def _fuel_used(self) -> int:
        return self._used_when_empty - self._meter.store.get_fuel()

    def _has_answered(self) -> bool:
        return b"\n" in self.output

    def args_sizes_get(self, count_at: int, size_at: int, texts: Sequence[bytes] = _ARGUMENTS) -> None:
        self.memory.pack("<I", count_at, len(texts))
        self.memory.pack("<I", size_at, sum(map(len, texts)))

    def args_get(self, pointers_at: int, texts_at: int, texts: Sequence[bytes] = _ARGUMENTS) -> None:
        for index, text in enumerate(texts):
            self.memory.write(texts_at, text)
            self.memory.pack("<I", pointers_at + 4 * index, texts_at)
            texts_at += len(text)

    def environ_sizes_get(self, count_at: int, size_at: int) -> None:
        self.args_sizes_get(count_at, size_at, _ENVIRONMENT)

    def environ_get(self, pointers_at: int, texts_at: int) -> None:
        self.args_get(pointers_at, texts_at, _ENVIRONMENT)

    def proc_exit(self, status: int) -> NoReturn:
        raise Trap(f"It exited with status {status}. A bot must go on reading turns until its input ends.", "it exited")

    def sched_yield(self) -> None:
        """There is nothing to yield to."""

    def random_get(self, address: int, length: int) -> None:
        target = self.memory.span(address, length)
        self.charge(length * limits.FUEL_PER_BYTE_SENT)
        target[:] = self._random.randbytes(length)

    def clock_res_get(self, clock: int, result_at: int) -> None:
        self.memory.pack("<Q", result_at, 1)

    def clock_time_get(self, clock: int, precision: int, result_at: int) -> None:
        self.memory.pack("<Q", result_at, self._now(clock))

    def _now(self, clock: int) -> int:
        """A unit of fuel is a nanosecond. Clock 0 is the calendar's, 1 is monotonic, and the rest count CPU time."""
        return self._fuel_used() + (self._slept if clock < 2 else 0) + (0 if clock else _START_OF_TIME)

    def poll_oneoff(self, wishes_at: int, events_at: int, count: int, count_at: int) -> None:
        """Sleeping moves the clock on. Waiting for input, once the program has answered, ends its turn."""
        if not count:
            raise Refusal(Errno.INVAL)
        wishes = self._records("<QB7xI4xQ8xH6x", wishes_at, count)
        timers = [
            (time - (self._now(clock) if absolute else 0), tag)
            for tag, kind, clock, time, absolute in wishes
            if kind == _TIMER
        ]
        streams = [(tag, kind, (kind, fd) == (_READABLE, STDIN)) for tag, kind, fd, *_ in wishes if kind != _TIMER]
        ready, waited = [(tag, kind) for tag, kind, is_input in streams if self.input or not is_input], 0
        if not ready and streams and (self._has_answered() or not timers):
            self._wait_for_next_turn()
            ready = [(tag, kind) for tag, kind, _ in streams]
        elif not ready:
            waited = max(0, min(timers)[0])
            self._slept = min(self._slept + waited, _LONGEST_SLEEP)
        ready += [(tag, _TIMER) for left, tag in timers if left <= waited]
        self.memory.write(events_at, b"".join(struct.pack("<Q2xB5xQ8x", *event, 1) for event in ready))
        self.memory.pack("<I", count_at, len(ready))

    def fd_read(self, fd: int, buffers_at: int, count: int, size_at: int) -> None:
        if fd != STDIN:
            opened = self._open.file(fd)
            opened.position += self._fill(buffers_at, count, opened.node.data, opened.position, size_at)
            return
        may_wait = not self._open[fd].flags & _NONBLOCK
        if not self.input and any(length for _, length in self._records("<II", buffers_at, count)):
            if not (may_wait or self._has_answered()):
                raise Refusal(Errno.AGAIN)  # as when one goroutine reads ahead while another thinks
            self._wait_for_next_turn()
        del self.input[: self._fill(buffers_at, count, self.input, 0, size_at)]

    def fd_pread(self, fd: int, buffers_at: int, count: int, position: int, size_at: int) -> None:
        self._fill(buffers_at, count, self._open.file(fd).node.data, position, size_at)

    def _fill(self, buffers_at: int, count: int, data: bytes | bytearray, start: int, size_at: int) -> int:
        buffers = self._buffers(buffers_at, count)
        size = left = min(sum(map(len, buffers)), max(0, len(data) - start))
        self.memory.pack("<I", size_at, size)
        self.charge(size)
        for buffer in buffers:
            part = min(left, len(buffer))
            buffer[:part] = data[start : start + part]
            start, left = start + part, left - part
        return size

    def fd_write(self, fd: int, buffers_at: int, count: int, size_at: int) -> None:
        if fd not in (STDOUT, STDERR):
            raise Refusal(Errno.BADF)
        data = b""
        for buffer in self._buffers(buffers_at, count):
            data += buffer[: _LONGEST_WRITE - len(data)]
        self.charge(len(data) * limits.FUEL_PER_BYTE_SENT)
        self.memory.pack("<I", size_at, len(data))
        if fd == STDERR:
            self._meter.print(text := self._decode(data))
            self.last_words = (self.last_words + text)[-_LAST_WORDS_CHARS:]
        elif len(self.output) + len(data) > limits.ANSWER_BYTES:
            raise too_long()
        else:
            self.output += data

    def _buffers(self, address: int, count: int) -> list[memoryview]:
        return [self.memory.span(*buffer) for buffer in self._records("<II", address, count)]

    def _records(self, layout: str, address: int, count: int) -> list[tuple[int, ...]]:
        if count > _MOST_ITEMS:
            raise Refusal(Errno.INVAL)
        if count > 2:  # the call's own price covers those of an ordinary read or write
            self.charge(count * _FUEL_PER_ITEM)
        return self.memory.records(layout, address, count)

    def fd_seek(self, fd: int, offset: int, whence: int, result_at: int) -> None:
        opened = self._open.file(fd)
        starts = (0, opened.position, len(opened.node.data))
        if whence >= len(starts) or (position := (starts[whence] + offset) % 2**64) >= 2**63:
            raise Refusal(Errno.INVAL)
        self.memory.pack("<Q", result_at, position)
        opened.position = position

    def fd_tell(self, fd: int, result_at: int) -> None:
        self.fd_seek(fd, 0, 1, result_at)

    def fd_close(self, fd: int) -> None:
        if self._open.pop(fd, None) is None:
            raise Refusal(Errno.BADF)

    def fd_fdstat_get(self, fd: int, result_at: int) -> None:
        opened = self._open[fd]
        self.memory.pack("<BxH4xQQ", result_at, opened.node.type, opened.flags, _ALL_RIGHTS, _ALL_RIGHTS)

    def fd_fdstat_set_flags(self, fd: int, flags: int) -> None:
        self._open[fd].flags = flags & _NONBLOCK

    def fd_filestat_get(self, fd: int, result_at: int) -> None:
        self._describe(self._open[fd].node, result_at)

    def _describe(self, node: Node, result_at: int) -> None:
        self.memory.pack("<8xQB7xQQ24x", result_at, node.inode, node.type, 1, len(node.data))

    def fd_prestat_get(self, fd: int, result_at: int) -> None:
        if fd != ROOT:
            raise Refusal(Errno.BADF)
        self.memory.pack("<4xI", result_at, len("/"))

    def fd_prestat_dir_name(self, fd: int, name_at: int, length: int) -> None:
        if fd != ROOT:
            raise Refusal(Errno.BADF)
        self.memory.write(name_at, b"/"[:length])

    def fd_readdir(self, fd: int, address: int, length: int, first: int, size_at: int) -> None:
        children, listing = self._folder.children(self._open.folder(fd)), b""
        self.charge(len(children) * _FUEL_PER_ITEM)
        for following, node in enumerate(children[first:], first + 1):
            name = posixpath.basename(node.path).encode()
            listing += struct.pack("<QQIB3x", following, node.inode, len(name), node.type) + name
        self.memory.write(address, listing[:length])
        self.memory.pack("<I", size_at, min(length, len(listing)))

    def path_filestat_get(self, fd: int, flags: int, path_at: int, length: int, result_at: int) -> None:
        self._describe(self._find(fd, path_at, length), result_at)

    def path_open(
        self, fd: int, follow: int, path_at: int, length: int, how: int, rights: int, _: int, flags: int, fd_at: int
    ) -> None:
        if how & _OPEN_TO_CHANGE or rights & _RIGHT_TO_WRITE:
            raise Refusal(Errno.ROFS)
        node = self._find(fd, path_at, length)
        if how & _OPEN_FOLDER and node.type != FileType.FOLDER:
            raise Refusal(Errno.NOTDIR)
        self.memory.span(fd_at, 4)  # checked first, or the descriptor would be lost
        self.memory.pack("<I", fd_at, self._open.open(node))

    def _find(self, fd: int, path_at: int, length: int) -> Node:
        if length > _LONGEST_PATH:
            raise Refusal(Errno.NAMETOOLONG)
        path = str(self.memory.span(path_at, length), "utf-8", "replace")
        return self._folder.find(self._open.folder(fd).path, path)
