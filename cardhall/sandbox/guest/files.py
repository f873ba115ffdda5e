"""The bot's own files, read-only, at /bot. Imports, pathlib and tracebacks all work through these few functions."""

import binascii
import errno
import io
import json
import os
import posixpath
import stat
import unicodedata
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from .streams import DEVICES, Device, Output

ROOT = "/bot"
_MODIFIED = 1_600_000_000

_parts: dict[str, list[bytes]] = {}
_folders: dict[str, dict[str, None]] = {"/": {"bot": None}, ROOT: {}}
_working_folder = ROOT


def mount(packed: str) -> None:
    """A file that is here already is added to."""
    paths, *contents = packed.split("\n")
    for relative, content in zip(json.loads(paths), contents, strict=True):
        path = f"{ROOT}/{relative}"
        _parts.setdefault(path, []).append(binascii.a2b_base64(content))
        while path != ROOT:
            path, name = posixpath.split(path)
            _folders.setdefault(path, {})[name] = None


def replacements(output: Output) -> dict[Any, Any]:
    return {
        io.open: partial(_open, output),
        io.open_code: lambda path: _open(output, path, "rb"),
        os.stat: _stat,
        os.lstat: _stat,
        os.access: _access,
        os.listdir: _listdir,
        os.scandir: _Listing,
        os.getcwd: lambda: _working_folder,
        os.chdir: _chdir,
    }


def _find(path: Any) -> str:
    if isinstance(path, int):
        raise OSError(errno.EBADF, "A hosted bot has no file descriptors")
    found = posixpath.normpath(posixpath.join(_working_folder, unicodedata.normalize("NFC", os.fsdecode(path))))
    if found not in _parts and found not in _folders:
        raise FileNotFoundError(errno.ENOENT, "No such file or directory", os.fspath(path))
    return found


def _find_folder(path: Any) -> str:
    if (found := _find(path)) not in _folders:
        raise NotADirectoryError(errno.ENOTDIR, "Not a directory", os.fspath(path))
    return found


class _File(io.BytesIO):
    name: Any
    mode = "rb"

    def peek(self, size: int = 0) -> bytes:
        return self.getvalue()[self.tell() : self.tell() + io.DEFAULT_BUFFER_SIZE]


def _open(
    output: Output,
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: object = None,
) -> IO[Any]:
    name = file if isinstance(file, int) else os.fspath(file)
    content: Any = Device(output, DEVICES[name]) if name in DEVICES else _open_own(name, mode)
    if "b" in mode:
        return content  # type: ignore[no-any-return]
    encoding = "utf-8" if encoding in (None, "locale") else encoding
    text = io.TextIOWrapper(content, encoding, errors, newline, write_through=True)
    text.mode = mode  # type: ignore[misc]
    return text


def _open_own(path: Any, mode: str) -> _File:
    if set(mode) & set("wax+"):
        raise PermissionError(errno.EROFS, "A hosted bot can't write files. Use print, or turn.notes", str(path))
    if (found := _find(path)) in _folders:
        raise IsADirectoryError(errno.EISDIR, "Is a directory", path)
    _parts[found] = [b"".join(_parts[found])]
    content = _File(_parts[found][0])
    content.name = path
    return content


def _stat(path: Any, **_: object) -> os.stat_result:
    found = _find(path)
    mode = stat.S_IFDIR | 0o555 if found in _folders else stat.S_IFREG | 0o444
    size = sum(map(len, _parts.get(found, ())))
    return os.stat_result((mode, hash(found), 0, 1, 0, 0, size, *[_MODIFIED] * 3))


def _access(path: Any, mode: int, **_: object) -> bool:
    with suppress(OSError):
        return bool(_find(path)) and not mode & os.W_OK
    return False


def _listdir(path: Any = None) -> list[str]:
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


class _Listing(closing[Any], Iterator[_Entry]):
    def __init__(self, path: Any = ".") -> None:
        super().__init__(self)
        self._entries = iter([_Entry(path, name) for name in _listdir(path)])

    def __next__(self) -> _Entry:
        return next(self._entries)

    def close(self) -> None:
        self._entries = iter([])
