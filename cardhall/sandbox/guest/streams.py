"""The standard streams and the null device, as the same kinds of object that they are outside."""

import codecs
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

DEVICES: dict[Any, int | None] = {
    0: 0,
    "/dev/stdin": 0,
    "/dev/null": None,
    1: 1,
    "/dev/stdout": 1,
    2: 2,
    "/dev/stderr": 2,
}
"""The descriptor of each thing that `open` takes, other than a file."""


class Output:
    """Sends each line to the host at once, so that it is kept even if the fuel runs out."""

    def __init__(self, send: Callable[[str], None], limit: int) -> None:
        self._send, self._limit = send, limit
        self._line, self._room = "", limit
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._standard = [self._text_stream(1, "replace"), self._text_stream(2, "backslashreplace")]

    def install(self) -> None:
        streams = [io.TextIOWrapper(Device(self, 0), "utf-8"), *self._standard]
        for name, stream in zip(("stdin", "stdout", "stderr"), streams, strict=True):
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)

    def write(self, fd: int, data: Any) -> int:
        """It stands in for `os.write` too."""
        if fd in (1, 2) and self._room >= 0:  # one character too many tells the host that the rest was cut
            kept = self._decode(bytes(data))[: self._room + 1]
            self._line += kept
            self._room -= len(kept)
            if "\n" in kept or self._room < 0:
                self._flush()
        return len(data)

    def end_turn(self) -> None:
        if self._standard != [sys.stdout, sys.stderr]:  # the bot's own may hold some back
            with suppress(Exception):
                sys.stdout.flush()
                sys.stderr.flush()
        self._flush()
        self._room = self._limit

    def _flush(self) -> None:
        if self._line:
            line, self._line = self._line, ""
            self._send(line)

    def _text_stream(self, fd: int, errors: str) -> io.TextIOWrapper:
        return io.TextIOWrapper(Device(self, fd), "utf-8", errors, write_through=True)


class Device(io.RawIOBase):
    """It is empty to read. What is written to descriptor 1 or 2 is printed."""

    def __init__(self, output: Output, fd: int | None) -> None:
        self._output, self._fd = output, -1 if fd is None else fd
        self.name = {0: "<stdin>", 1: "<stdout>", 2: "<stderr>"}.get(self._fd, "/dev/null")

    def fileno(self) -> int:
        if self._fd < 1:  # or `input` would ask the system whether it is a terminal
            raise io.UnsupportedOperation("fileno")
        return self._fd

    def readable(self) -> bool:
        return self._fd < 1

    def writable(self) -> bool:
        return self._fd != 0

    def readinto(self, buffer: Any) -> int:
        return 0

    def write(self, data: Any) -> int:
        return self._output.write(self._fd, data)
