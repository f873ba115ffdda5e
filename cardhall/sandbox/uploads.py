"""Reading a bot's code from a `.py`, `.zip` or `.wasm` file, a folder, or a mapping. Nothing here runs it."""

import hashlib
import io
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath

from cardhall.starters import how_to_build, how_to_rebuild

from . import archives, limits
from .errors import BadUpload, UploadTooLarge
from .folders import MAIN, WASM_MAIN, bot_files, check_totals, clutter_among, without_clutter

_WASM_MAGIC = b"\0asm"
_NATIVE_MAGIC = (b"\x7fELF", b"MZ\x90", b"MZx\0", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")  # Linux, Windows, macOS
_ZIP_ENTRY = b"PK\x01\x02"


@dataclass(frozen=True)
class Upload:
    """A bot's code. `read_upload(upload.filename, upload.data)` gives it again."""

    filename: str
    data: bytes = field(repr=False)
    """The file as it came. A folder, or a mapping of several files, is packed as a zip."""
    files: Mapping[str, bytes] = field(repr=False)
    """By path, in order. One is `bot.py`, or else `bot.wasm`."""

    @property
    def is_python(self) -> bool:
        return MAIN in self.files

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def code_hash(self) -> str:
        """The same for the same files, however they were packed. For one file, it is that file's SHA-256."""
        hashes = {path: hashlib.sha256(content).hexdigest() for path, content in self.files.items()}
        if len(hashes) == 1:
            return hashes.popitem()[1]
        return hashlib.sha256("".join(f"{digest}  {path}\n" for path, digest in hashes.items()).encode()).hexdigest()


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise UploadTooLarge(f"The file is too large: a bot may have {limits.UPLOAD_BYTES // limits.MB} MB.")


def read_upload(filename: str, data: bytes) -> Upload:
    """Raises BadUpload."""
    check_size(len(data))
    if not data:
        raise BadUpload("The file is empty.")
    _refuse_native(data)
    if (suffix := _suffix(filename)) == ".zip":
        if data.count(_ZIP_ENTRY) > limits.ZIP_ENTRIES:  # zipfile would take seconds, and much memory, to list them
            raise UploadTooLarge(f"The zip has over {limits.ZIP_ENTRIES:,} entries. Pack only the bot's own files.")
        files = bot_files(archives.unpack(io.BytesIO(data)))
    elif suffix == ".wasm":
        files = {WASM_MAIN: data}
    elif suffix != ".py":
        unknown = f"A bot is a .py, .zip or .wasm file, and {filename[:80]!r} is none of them."
        raise BadUpload(how_to_build(filename) or unknown)
    elif data.startswith((_WASM_MAGIC, b"PK\x03\x04")):
        raise BadUpload("The file's name ends in .py, but it is a zip or WebAssembly. Give it its own ending.")
    else:
        files = {MAIN: data}
    if MAIN not in files and not files[WASM_MAIN].startswith(_WASM_MAGIC):
        _refuse_native(files[WASM_MAIN])
        raise BadUpload("The file is not WebAssembly.")
    return Upload(filename, data, files)


def read_files(files: Mapping[str, str | bytes]) -> Upload:
    """A bot from its files by path. Raises BadUpload."""
    if len(files) > limits.ZIP_ENTRIES:
        raise UploadTooLarge(f"There are too many files: a bot may have {limits.UPLOAD_FILES}.")
    try:
        named = {name: _as_bytes(files[name]) for name in without_clutter(files)}
    except UnicodeEncodeError:
        raise BadUpload("A file holds half of a surrogate pair, which is not text.") from None
    check_totals({name: len(content) for name, content in named.items()})
    kept = bot_files(named.items())
    return read_upload(*kept.popitem()) if len(kept) == 1 else read_upload("bot.zip", archives.pack(kept))


def read_path(path: str | Path) -> Upload:
    """A file, or a folder with `bot.py` or `bot.wasm` in it. Raises BadUpload."""
    path = Path(path)
    try:
        if path.is_dir():
            return read_files(_read_folder(path))
        if _suffix(path.name) == ".zip" and path.stat().st_size > limits.UPLOAD_BYTES:
            with path.open("rb") as packed:  # without its clutter it may fit
                return read_files(dict(archives.unpack(packed)))
        check_size(path.stat().st_size)
        return read_upload(path.name, path.read_bytes())
    except OSError as error:
        raise BadUpload(f"{error.filename} could not be read: {error.strerror}.") from None


def _read_folder(top: Path) -> dict[str, bytes]:
    sizes: dict[str, int] = {}
    for folder, folders, names in os.walk(top):
        clutter = clutter_among({*folders, *names})
        folders[:] = sorted(set(folders) - clutter)
        for file in (Path(folder, name) for name in set(names) - clutter):
            if file.is_file():
                sizes[file.relative_to(top).as_posix()] = file.stat().st_size
        if len(sizes) > limits.ZIP_ENTRIES:
            break
    check_totals(sizes)
    return {name: (top / name).read_bytes() for name in sizes}


def _refuse_native(data: bytes) -> None:
    if data.startswith(_NATIVE_MAGIC):
        raise BadUpload(f"This program was built for one kind of computer, and not as WebAssembly. {how_to_rebuild()}")


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content


def _suffix(filename: str) -> str:
    return PurePosixPath(filename.lower()).suffix
