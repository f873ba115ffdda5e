"""Packing and unpacking zips, in memory and within the limits."""

import io
import stat
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import IO

from .errors import BadUpload
from .folders import check_totals, without_clutter

_ENCRYPTED, _NAMED_IN_UTF_8 = 0x1, 0x800


def pack(files: Mapping[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def unpack(packed: IO[bytes]) -> list[tuple[str, bytes]]:
    """Its files, less the clutter. Raises BadUpload."""
    try:
        with zipfile.ZipFile(packed) as archive:
            entries = [
                (_name(entry), entry) for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))
            ]
            wanted = set(without_clutter(name for name, _ in entries))
            entries = [(name, entry) for name, entry in entries if name in wanted]
            if len(entries) > len(wanted):
                raise BadUpload("The zip has a path that is there twice.")
            check_totals({name: entry.file_size for name, entry in entries})
            return [(name, _read(archive, entry)) for name, entry in entries]
    except BadUpload:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError) as error:
        raise BadUpload(f"The zip is broken, or is not a zip: {str(error)[:200] or 'it ends too soon'}.") from None


def _name(entry: zipfile.ZipInfo) -> str:
    """`zip` and macOS write names in UTF-8 without saying so, and zipfile then takes them for code page 437."""
    if not entry.flag_bits & _NAMED_IN_UTF_8:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & _ENCRYPTED:
        raise BadUpload("The zip has a password. Pack it without one.")
    if stat.S_ISLNK(entry.external_attr >> 16):
        raise BadUpload(f"{entry.filename!r} is a link. Pack the file itself.")
    # zipfile bounds what it unpacks at once only for deflate, and only when it is given a size.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadUpload("The zip uses an unusual compression. Pack it with deflate, as most tools do by default.")
    with archive.open(entry) as packed:
        return packed.read(entry.file_size + 1)
