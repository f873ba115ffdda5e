"""The data folder, which one `cardhall serve` uses at a time."""

import fcntl
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .environment import EMBEDDED_DATABASE

_LOCK = "serve.lock"


@contextmanager
def locked(folder: Path, holder: str) -> Iterator[None]:
    """Children do not inherit the lock, and it is released however this process ends."""
    with (folder / _LOCK).open("a+") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            lock.seek(0)
            raise SystemExit(
                f"The data folder {folder} is already in use by {lock.read() or 'another Cardhall'}. "
                "Stop that first, or name another folder in CARDHALL_DATA."
            ) from None
        lock.truncate(0)
        lock.write(holder)
        lock.flush()
        yield


def refuse_if_served(database: Path) -> None:
    """A copy of a database that is still in use would lack the moves made after it."""
    if database.name == EMBEDDED_DATABASE.name and database.with_name(_LOCK).exists():
        with locked(database.parent, ""):
            pass


def empty_scratch(folder: Path) -> Path:
    """Celery's pools make temporary files. Kept here, they neither leave the data folder nor pile up."""
    for queue in folder.glob("broker/*.*"):  # the own queues of workers that are gone
        shutil.rmtree(queue, ignore_errors=True)
    scratch = folder / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(exist_ok=True)
    return scratch
