"""The folder of built and compiled files, which all of one user's servers and commands share."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from . import limits
from .errors import SandboxUnavailable


def cache_folder() -> Path:
    """Compiled files here are run as machine code, so no other user may be able to write to it."""
    return Path(os.environ.get("CARDHALL_CACHE") or user_cache_path("cardhall")).expanduser().absolute()


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """The file of this name. If it is missing, one process calls `make` with a path to write, and the rest wait."""
    folder = cache_folder()
    path = folder / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(folder / f"{name}.lock"):
            if not path.exists():
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    make(made := Path(scratch, name))
                    with made.open("rb+") as written:
                        os.fsync(written.fileno())
                    made.replace(path)
                _prune(folder)
            path.touch()
    except OSError as error:
        raise SandboxUnavailable(f"The sandbox can't write to {folder}: {error}. Set CARDHALL_CACHE.") from error
    return path


def forget(sha256: str) -> None:
    """Delete what was compiled from the code of this hash."""
    for path in cache_folder().glob(f"{sha256}-*.cwasm"):
        path.unlink(missing_ok=True)


def _prune(folder: Path) -> None:
    """Delete the files that were used longest ago, until the rest fit."""
    with suppress(OSError):  # another process may be pruning too
        files = [*folder.glob("runner-*.wasm"), *folder.glob("*.cwasm")]
        size = 0
        for path in sorted(files, key=lambda path: path.stat().st_mtime, reverse=True):
            size += path.stat().st_size
            if size > limits.CACHE_BYTES:
                path.unlink()
