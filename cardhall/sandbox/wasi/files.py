"""A program's own files, read-only, and the descriptors that it has open. No path ever reaches the real disk."""

import posixpath
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, NoReturn

from .memory import Errno, Refusal

STDIN, STDOUT, STDERR, ROOT = range(4)
_MOST_OPEN = 256


class FileType(IntEnum):
    STREAM = 0
    FOLDER = 3
    FILE = 4


class Node(NamedTuple):
    type: FileType
    inode: int = 0
    path: str = ""
    data: bytes = b""


class Folder:
    """The upload's files, under `/`. It never changes, so all instances of a program share it."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._nodes = {"/": Node(FileType.FOLDER, 1, "/")}
        self._children: dict[str, list[Node]] = {}
        for path, data in files.items():
            self._add(f"/{path}", FileType.FILE, data)

    def _add(self, path: str, kind: FileType, data: bytes = b"") -> None:
        if (parent := posixpath.dirname(path)) not in self._nodes:
            self._add(parent, FileType.FOLDER)
        self._nodes[path] = Node(kind, len(self._nodes) + 1, path, data)
        self._children.setdefault(parent, []).append(self._nodes[path])

    def find(self, start: str, path: str) -> Node:
        whole = "/" + posixpath.normpath(f"{start}/{unicodedata.normalize('NFC', path)}").lstrip("/")
        if whole not in self._nodes:
            raise Refusal(Errno.NOENT)
        return self._nodes[whole]

    def children(self, folder: Node) -> list[Node]:
        return self._children.get(folder.path, [])


@dataclass
class OpenFile:
    node: Node
    position: int = 0
    flags: int = 0


class Descriptors(dict[int, OpenFile]):
    def __init__(self, root: Node) -> None:
        super().__init__({fd: OpenFile(Node(FileType.STREAM, fd)) for fd in (STDIN, STDOUT, STDERR)})
        self[ROOT] = OpenFile(root)

    def __missing__(self, fd: int) -> NoReturn:
        raise Refusal(Errno.BADF)

    def file(self, fd: int) -> OpenFile:
        if (kind := self[fd].node.type) != FileType.FILE:
            raise Refusal(Errno.ISDIR if kind == FileType.FOLDER else Errno.SPIPE)
        return self[fd]

    def folder(self, fd: int) -> Node:
        if self[fd].node.type != FileType.FOLDER:
            raise Refusal(Errno.NOTDIR)
        return self[fd].node

    def open(self, node: Node) -> int:
        for fd in range(ROOT + 1, _MOST_OPEN):
            if fd not in self:
                self[fd] = OpenFile(node)
                return fd
        raise Refusal(Errno.MFILE)
