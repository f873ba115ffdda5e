"""A Kombu transport that keeps each queue in a folder. Kombu's own is not safe for several processes.

A message is written whole and then renamed. The sender then writes a byte to the queue's named pipe, on which idle
workers sleep: polling the folders instead cost each worker 1% of a core.
"""

import os
import select
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils.json import dumps, loads

_PIPE = "wake"
# For a worker that is too busy to take a message, and for a file system that has no named pipes.
_POLL_SECONDS = 0.02


class Channel(virtual.Channel):
    """`_put`, `_get`, `_size` and `_purge` are the methods that Kombu leaves for a virtual transport to write."""

    connection: Any

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.pipes: list[int | None] = []

    def basic_consume(self, queue: str, *args: Any, **kwargs: Any) -> Any:
        self.pipes.append(_open_pipe(self._folder(queue) / _PIPE))
        return super().basic_consume(queue, *args, **kwargs)

    def close(self) -> None:
        super().close()
        while self.pipes:
            if (pipe := self.pipes.pop()) is not None:
                os.close(pipe)

    def _folder(self, queue: str) -> Path:
        return Path(self.connection.client.transport_options["data_folder_in"], queue)

    def _put(self, queue: str, message: Any, **_: object) -> None:
        folder = self._folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(dumps(message))
            draft.rename(draft.with_suffix(".msg"))
        except OSError:
            draft.unlink(missing_ok=True)
            raise
        with suppress(OSError):  # no worker has the pipe open, or it is full already
            pipe = os.open(folder / _PIPE, os.O_WRONLY | os.O_NONBLOCK)
            try:
                os.write(pipe, b".")
            finally:
                os.close(pipe)

    def _messages(self, queue: str) -> list[str]:
        try:
            return sorted(name for name in os.listdir(self._folder(queue)) if name.endswith(".msg"))
        except FileNotFoundError:
            return []

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for name in self._messages(queue):
            path = self._folder(queue) / name
            try:
                text = path.read_bytes()
                path.unlink()  # only one worker's unlink succeeds
                return loads(text)
            except (FileNotFoundError, ValueError):  # taken by another worker, or cut short by a power cut
                continue
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _purge(self, queue: str) -> int:
        names = self._messages(queue)
        for name in names:
            (self._folder(queue) / name).unlink(missing_ok=True)
        return len(names)


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "filesystem"
    channels: Any

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        """Deliver one message, or raise TimeoutError."""
        until = time.monotonic() + (1 if timeout is None else timeout)
        while True:
            # Asked before looking, since a task that ends in between makes room without a write to any pipe.
            has_room = all(channel.qos.can_consume() for channel in self.channels)
            with suppress(TimeoutError):
                super().drain_events(connection, timeout=0)
                return
            left = until - time.monotonic()
            if left <= 0 and timeout is not None:
                raise TimeoutError
            pipes = [pipe for channel in self.channels for pipe in channel.pipes]
            if has_room and None not in pipes:
                for pipe in select.select(pipes, [], [], left if left > 0 else 1)[0]:
                    with suppress(BlockingIOError):  # another worker has emptied it
                        os.read(pipe, 65_536)
            else:
                time.sleep(_POLL_SECONDS)


def _open_pipe(path: Path) -> int | None:
    """Opened for writing too, or it would read as ended whenever no sender had it open."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.is_fifo():
            path.unlink(missing_ok=True)  # a copy of the data folder may have made it a plain file
            os.mkfifo(path, 0o600)
        return os.open(path, os.O_RDWR | os.O_NONBLOCK)
    except OSError:
        return None
