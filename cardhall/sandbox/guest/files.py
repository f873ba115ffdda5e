"""The bot's own files, read-only, at /bot. Imports, pathlib and tracebacks all work through these few functions."""

import binascii
import errno
import io
import json
import os
import posixpath
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self

ROOT = "/bot"

_encoded: dict[str, str] = {}
_folders: dict[str, dict[str, None]] = {"/": {"bot": None}, ROOT: {}}
_working_folder = ROOT


def mount(packed: str) -> None:
    paths, *contents = packed.split("\n")
    for relative, content in zip(json.loads(paths), contents, strict=True):
        path = f"{ROOT}/{relative}"
        _encoded[path] = content
        while path != ROOT:
            path, name = posixpath.split(path)
            _folders.setdefault(path, {})[name] = None


def replacements() -> dict[Any, Any]:
    return {
        io.open: _open,
        io.open_code: lambda path: _open(path, "rb"),
        os.stat: _stat,
        os.lstat: _stat,
        os.access: _access,
        os.listdir: listdir,
        os.scandir: _Listing,
        os.getcwd: lambda: _working_folder,
        os.chdir: _chdir,
    }


def _find(path: Any) -> str:
    if isinstance(path, int):
        raise OSError(errno.EBADF, "A hosted bot has no file descriptors")
    found = posixpath.normpath(posixpath.join(_working_folder, os.fsdecode(path)))
    if found not in _encoded and found not in _folders:
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", os.fspath(path))
    return found


def _find_folder(path: Any) -> str:
    if (found := _find(path)) not in _folders:
        raise NotADirectoryError(errno.ENOTDIR, "Not a directory", os.fspath(path))
    return found


class _File(io.BytesIO):
    name: Any


def _open(
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: object = None,
) -> IO[Any]:
    if set(mode) & set("wax+"):
        raise PermissionError(errno.EROFS, "A hosted bot can't write files. Use print, or turn.notes", str(file))
    if (found := _find(file)) in _folders:
        raise IsADirectoryError(errno.EISDIR, "Is a directory", os.fspath(file))
    content = _File(binascii.a2b_base64(_encoded[found]))
    content.name = os.fspath(file)
    if "b" in mode:
        return content
    return io.TextIOWrapper(content, "utf-8" if encoding in (None, "locale") else encoding, errors, newline)


def _stat(path: Any, **_: object) -> os.stat_result:
    found = _find(path)
    content = _encoded.get(found, "")
    mode = stat.S_IFDIR | 0o555 if found in _folders else stat.S_IFREG | 0o444
    size = len(content) // 4 * 3 - content[-2:].count("=")
    return os.stat_result((mode, hash(found), 0, 1, 0, 0, size, 0, 0, 0))


def _access(path: Any, mode: int, **_: object) -> bool:
    with suppress(OSError):
        return bool(_find(path)) and not mode & os.W_OK
    return False


def listdir(path: Any = None) -> list[str]:
    return list(_folders[_find_folder(path or ".")])


def _chdir(path: Any) -> None:
    global _working_folder
    _working_folder = _find_folder(path)


class _Entry:
    """What `os.scandir` yields."""

    def __init__(self, folder: Any, name: str) -> None:
        self.name, self.path = name, posixpath.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def __getattr__(self, name: str) -> Any:
        return getattr(Path(self.path), name)


class _Listing:
    def __init__(self, path: Any = ".") -> None:
        self._entries: Iterator[_Entry] = iter([_Entry(path, name) for name in listdir(path)])

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._entries = iter(())
