"""Reading a bot's code from a `.py`, `.zip` or `.wasm` file, a folder, or a mapping. Nothing here runs it."""

import hashlib
import io
import os
import stat
import zipfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath, PureWindowsPath

from . import limits
from .components import WASM_MAGIC, check_imports
from .errors import BadUpload, UploadTooLarge

MAIN = "bot.py"
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"}
_ENCRYPTED = 0x1


@dataclass(frozen=True)
class Upload:
    """A bot's code. `read_upload(upload.filename, upload.data)` gives it again."""

    filename: str
    data: bytes = field(repr=False)
    """The file as it came. A folder, or a mapping of several files, is packed as a zip."""
    files: Mapping[str, bytes] = field(repr=False)
    """A Python bot's files by path, in order. A component has none."""

    @property
    def is_component(self) -> bool:
        return not self.files

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @cached_property
    def code_hash(self) -> str:
        """The same for the same files, however they were packed. For one file, it is that file's SHA-256."""
        if self.is_component:
            return self.sha256
        hashes = {path: hashlib.sha256(content).hexdigest() for path, content in self.files.items()}
        if len(hashes) == 1:
            return hashes[MAIN]
        return hashlib.sha256("".join(f"{digest}  {path}\n" for path, digest in hashes.items()).encode()).hexdigest()


def size_limit(filename: str) -> int:
    """The most bytes that a file of this name may have. Raises BadUpload if no bot has such a name."""
    suffix = _suffix(filename)
    if suffix not in (".py", ".zip", ".wasm"):
        raise BadUpload(f"A bot is a .py, .zip or .wasm file, and {filename[:80]!r} is none of them.")
    return limits.COMPONENT_BYTES if suffix == ".wasm" else limits.PYTHON_BYTES


def check_size(filename: str, size: int) -> None:
    if size > (limit := size_limit(filename)):
        raise UploadTooLarge(f"The file is too large: a {_suffix(filename)} file may have {limit // limits.MB} MB.")


def read_upload(filename: str, data: bytes) -> Upload:
    """Raises BadUpload."""
    check_size(filename, len(data))
    if not data:
        raise BadUpload("The file is empty.")
    if _suffix(filename) == ".wasm":
        check_imports(data)
        return Upload(filename, data, {})
    if _suffix(filename) == ".zip":
        return Upload(filename, data, _bot_files(_unzip(data)))
    if data.startswith((WASM_MAGIC, b"PK\x03\x04")):
        raise BadUpload("The file's name ends in .py, but it is a zip or WebAssembly. Give it its own ending.")
    return Upload(filename, data, {MAIN: data})


def read_files(files: Mapping[str, str | bytes]) -> Upload:
    """A Python bot from its files by path. Raises BadUpload."""
    _check_totals(len(files), 0)
    try:
        named = [(name, text.encode() if isinstance(text, str) else text) for name, text in files.items()]
    except UnicodeEncodeError:
        raise BadUpload("A file holds half of a surrogate pair, which is not text.") from None
    _check_totals(len(named), sum(len(content) for _, content in named))
    kept = _bot_files((_clean_path(name), content) for name, content in named)
    if len(kept) == 1:
        return read_upload(MAIN, kept[MAIN])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in kept.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return read_upload("bot.zip", packed.getvalue())


def read_path(path: str | Path) -> Upload:
    """A file, or a folder with `bot.py` in it. Raises BadUpload."""
    path = Path(path)
    try:
        if not path.is_dir():
            check_size(path.name, path.stat().st_size)
            return read_upload(path.name, path.read_bytes())
        found: dict[str, bytes] = {}
        size = 0
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if not _is_clutter(name)]
            for file in (Path(folder, name) for name in names if not _is_clutter(name)):
                if file.is_file():
                    _check_totals(len(found) + 1, size := size + file.stat().st_size)
                    found[file.relative_to(path).as_posix()] = file.read_bytes()
        return read_files(found)
    except OSError as error:
        raise BadUpload(f"{error.filename} could not be read: {error.strerror}.") from None


def _suffix(filename: str) -> str:
    return PurePosixPath(filename.lower()).suffix


def _unzip(data: bytes) -> list[tuple[PurePosixPath, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            named = [(_clean_path(entry.filename), entry) for entry in archive.infolist() if entry.filename != "./"]
            wanted = [(path, entry) for path, entry in named if _is_wanted(path) and entry.filename[-1] not in "/\\"]
            _check_totals(len(wanted), sum(entry.file_size for _, entry in wanted))
            return [(path, _read_entry(archive, entry)) for path, entry in wanted]
    except BadUpload:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError) as error:
        raise BadUpload(f"The zip is broken, or is not a zip: {str(error)[:200] or 'it ends too soon'}.") from None


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise BadUpload("The zip has a password. Pack it without one.")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise BadUpload(f"{entry.filename!r} is a link. Pack the file itself.")
    # zipfile bounds what it unpacks at once only for deflate, and only when it is given a size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadUpload("The zip uses an unusual compression. Pack it with deflate, as most tools do by default.")
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)


def _check_totals(count: int, size: int) -> None:
    if count > limits.PYTHON_FILES:
        raise UploadTooLarge(f"There are too many files: a bot may have {limits.PYTHON_FILES}.")
    if size > limits.PYTHON_BYTES:
        raise UploadTooLarge(f"The files are too large: unpacked, they may have {limits.PYTHON_BYTES // limits.MB} MB.")


def _clean_path(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or PureWindowsPath(name).drive or ".." in path.parts:
        raise BadUpload(f"The path {name[:80]!r} leads out of the bot's folder.")
    if not path.parts or len(name) > limits.PATH_CHARS or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
        raise BadUpload(f"{name[:80]!r} is no path: give 1 to {limits.PATH_CHARS} printable characters.")
    return path


def _is_clutter(name: str) -> bool:
    """What tools leave in a folder. Hidden files count, so that `.env` and `.git` never go up by mistake."""
    return name.startswith(".") or name in _CLUTTER


def _is_wanted(path: PurePosixPath) -> bool:
    return not any(map(_is_clutter, path.parts))


def _bot_files(named: Iterable[tuple[PurePosixPath, bytes]]) -> dict[str, bytes]:
    """The files by their path from `bot.py`, without the folders that hold them all."""
    kept = [(path, content) for path, content in named if _is_wanted(path)]
    while kept and all(len(path.parts) > 1 and path.parts[0] == kept[0][0].parts[0] for path, _ in kept):
        kept = [(PurePosixPath(*path.parts[1:]), content) for path, content in kept]
    files: dict[str, bytes] = {}
    folders = {folder for path, _ in kept for folder in path.parents}
    for path, content in sorted(kept):
        if str(path) in files or path in folders:
            raise BadUpload(f"The path {str(path)!r} is there twice.")
        files[str(path)] = content
    if MAIN not in files:
        found = ", ".join(list(files)[:5]) or "no files"
        raise BadUpload(f"There is no {MAIN} at the top, and that is where `choose` must be. Found: {found}.")
    return files
