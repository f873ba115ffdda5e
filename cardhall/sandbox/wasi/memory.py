"""A program's memory. Every address and length comes from the program, so every access is checked here."""

import struct
from enum import IntEnum
from typing import Any


class Errno(IntEnum):
    AGAIN = 6
    BADF = 8
    FAULT = 21
    INVAL = 28
    ISDIR = 31
    MFILE = 33
    NAMETOOLONG = 37
    NOENT = 44
    NOSYS = 52
    NOTDIR = 54
    ROFS = 69
    SPIPE = 70


class Refusal(Exception):
    """A WASI function fails, and the program is given this number."""

    def __init__(self, errno: Errno) -> None:
        self.errno = errno


class GuestMemory:
    """It is good only until the program's memory grows."""

    def __init__(self, view: memoryview) -> None:
        self._view, self.size = view, len(view)

    def span(self, address: int, length: int) -> memoryview:
        if not 0 <= address <= address + length <= self.size:
            raise Refusal(Errno.FAULT)
        return self._view[address : address + length]

    def write(self, address: int, data: bytes) -> None:
        self.span(address, len(data))[:] = data

    def pack(self, layout: str, address: int, *values: int) -> None:
        self.write(address, struct.pack(layout, *values))

    def records(self, layout: str, address: int, count: int) -> list[tuple[Any, ...]]:
        return list(struct.iter_unpack(layout, self.span(address, struct.calcsize(layout) * count)))
