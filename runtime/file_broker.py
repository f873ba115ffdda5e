"""Kombu's filesystem transport, made safe for several processes: a message is written whole, then renamed."""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Each queue is its own exchange, so there is no routing table to share between processes.
    supports_fanout = False

    def _folder(self, queue: str) -> Path:
        return Path(self.data_folder_in, queue)

    def _put(self, queue: str, message: Any, **_: object) -> None:  # type: ignore[override]
        folder = self._folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(".msg"))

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

    def get_table(self, exchange: str) -> list[Any]:
        return [filesystem.exchange_queue_t(exchange, "", exchange)]

    def _queue_bind(self, *_: object) -> None:
        pass


class Transport(filesystem.Transport):
    Channel = Channel
