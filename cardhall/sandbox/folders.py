"""Which of a folder's files are the bot, however the folder came: on a disk, in a zip or as a mapping."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath, PureWindowsPath

from cardhall.starters import how_to_build

from . import limits
from .errors import BadUpload, UploadTooLarge

MAIN, WASM_MAIN = "bot.py", "bot.wasm"
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "venv", "Thumbs.db", "desktop.ini"}
# A folder that holds one of these is a virtual environment, a conda one, or a build's cache, whatever its name.
_MARKERS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
_PARTS_OF_AN_ENVIRONMENT = {*_MARKERS, "bin", "include", "Include", "lib", "Lib", "lib64", "Scripts", "share"}
_DEEPEST = 12  # clutter is looked for no further down, which bounds the work on a hostile zip


def clutter_among(names: Collection[str]) -> set[str]:
    """What tools left in a folder that holds these. Hidden files count, so that `.env` never goes up by mistake."""
    found = {name for name in names if name.startswith(".") or name in _CLUTTER}
    if _MARKERS.isdisjoint(names):
        return found
    # `python -m venv .` puts the environment beside the bot.
    return found | _PARTS_OF_AN_ENVIRONMENT if MAIN in names else set(names)


def without_clutter(names: Iterable[str]) -> list[str]:
    """The names are the paths of files, with either kind of slash."""
    split = [(name, _parts(name)) for name in names]
    children: dict[tuple[str, ...], set[str]] = {}
    for _, parts in split:
        for depth, part in enumerate(parts):
            children.setdefault(parts[:depth], set()).add(part)
    clutter = {folder: clutter_among(inside) - {".."} for folder, inside in children.items()}
    return [name for name, parts in split if not any(part in clutter[parts[:n]] for n, part in enumerate(parts))]


def _parts(name: str) -> tuple[str, ...]:
    return tuple(part for part in name.replace("\\", "/").split("/", _DEEPEST) if part not in ("", "."))


def check_totals(sizes: Mapping[str, int]) -> None:
    """Raises UploadTooLarge, and names the folder or file that holds most."""
    if len(sizes) > limits.UPLOAD_FILES:
        name, count = _largest(dict.fromkeys(sizes, 1))
        where = f" {count:,} are in {name!r}." if count > 1 else ""
        raise UploadTooLarge(f"There are too many files: a bot may have {limits.UPLOAD_FILES}.{where}")
    if sum(sizes.values()) > limits.UPLOAD_BYTES:
        name, size = _largest(sizes)
        raise UploadTooLarge(
            f"The files are too large: unpacked, they may have {limits.UPLOAD_BYTES // limits.MB} MB. "
            f"{name!r} has {size / limits.MB:,.1f} MB."
        )


def _largest(amounts: Mapping[str, int]) -> tuple[str, int]:
    totals: Counter[str] = Counter()
    for parts, amount in zip(_from_the_top([*map(_parts, amounts)]), amounts.values(), strict=True):
        totals["".join(parts[:1])[:80]] += amount
    return totals.most_common(1)[0]


def _from_the_top(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """Without the folders that hold them all."""
    while paths and all(len(parts) > 1 and parts[0] == paths[0][0] for parts in paths):
        paths = [parts[1:] for parts in paths]
    return paths


def bot_files(named: Collection[tuple[str, bytes]]) -> dict[str, bytes]:
    """The files by their path from `bot.py` or `bot.wasm`, in order."""
    paths = [PurePosixPath(*parts) for parts in _from_the_top([_clean_path(name).parts for name, _ in named])]
    if {MAIN, WASM_MAIN}.isdisjoint(map(str, paths)):  # on Windows and macOS, Bot.py plays in the arena
        paths = [PurePosixPath(name) if (name := str(path).lower()) in (MAIN, WASM_MAIN) else path for path in paths]
    files: dict[str, bytes] = {}
    folders = {folder for path in paths for folder in path.parents}
    for path, content in sorted(zip(paths, (content for _, content in named), strict=True)):
        if str(path) in files or path in folders:
            raise BadUpload(f"The path {str(path)!r} is there twice.")
        files[str(path)] = content
    if MAIN not in files and WASM_MAIN not in files:
        found = how_to_build(*files) or f"Found: {', '.join(list(files)[:5]) or 'no files'}."
        raise BadUpload(f"There is no {MAIN} or {WASM_MAIN} at the top. {found}")
    return files


def _clean_path(name: str) -> PurePosixPath:
    # macOS writes é as two characters, where other systems and a bot's own source have one.
    path = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if path.is_absolute() or PureWindowsPath(name).drive or ".." in path.parts:
        raise BadUpload(f"The path {name[:80]!r} leads out of the bot's folder.")
    if not path.parts or len(name) > limits.PATH_CHARS or any(c < " " or "\ud800" <= c <= "\udfff" for c in name):
        raise BadUpload(f"{name[:80]!r} is no path: give 1 to {limits.PATH_CHARS} printable characters.")
    return path
