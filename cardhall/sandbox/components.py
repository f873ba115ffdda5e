"""Reading a WebAssembly file's kind and imports. Compiling would tell us too, but can take half a minute."""

import io
from collections.abc import Iterator

from cardhall.starters import how_to_rebuild

from .errors import BadUpload

WASM_MAGIC = b"\0asm"
ALLOWED_IMPORTS = ("print", "fuel-left")
_CORE_MODULE = b"\x01\0\0\0"
_COMPONENT_LAYER = b"\x01\0"
_IMPORT_SECTION = 10
_FUNCTION = b"\x01"
_MOST_ITEMS = 50_000
_BROKEN = "The WebAssembly file is broken or cut short."


def is_component(wasm: bytes) -> bool:
    return wasm[6:8] == _COMPONENT_LAYER


def check_wasm(wasm: bytes) -> None:
    """Raises BadUpload unless this is a core module, as a WASI program is, or a component for bot.wit."""
    if not wasm.startswith(WASM_MAGIC + _CORE_MODULE):
        check_imports(wasm)


def check_imports(wasm: bytes) -> None:
    """Raises BadUpload unless this is a component that imports only what bot.wit offers."""
    if not wasm.startswith(WASM_MAGIC):
        raise BadUpload("The file is not WebAssembly.")
    if not is_component(wasm):
        raise BadUpload(_BROKEN)
    imported = 0
    for section in _import_sections(wasm):
        for _ in range(_number(section)):
            section.read(1)  # how the name is encoded
            name = section.read(_number(section)).decode(errors="replace")
            imported += 1
            if name not in ALLOWED_IMPORTS or section.read(1) != _FUNCTION or imported > len(ALLOWED_IMPORTS):
                raise BadUpload(
                    f"The component imports {name[:80]!r}. It may import only the functions of bot.wit "
                    f"({', '.join(ALLOWED_IMPORTS)}). Is it an ordinary program? {how_to_rebuild()}"
                )
            _number(section)  # its type, which is checked once it is compiled


def _import_sections(wasm: bytes) -> Iterator[io.BytesIO]:
    stream = io.BytesIO(wasm)
    stream.seek(8)
    for _ in range(_MOST_ITEMS):
        if not (kind := stream.read(1)):
            return
        size = _number(stream)
        if stream.tell() + size > len(wasm):
            break
        if kind[0] == _IMPORT_SECTION:
            yield io.BytesIO(stream.read(size))
        else:
            stream.seek(size, io.SEEK_CUR)
    raise BadUpload(_BROKEN)


def _number(stream: io.BytesIO) -> int:
    """An unsigned 32-bit LEB128."""
    value = 0
    for shift in range(0, 35, 7):
        if not (byte := stream.read(1)):
            break
        value |= (byte[0] & 0x7F) << shift
        if byte[0] < 0x80:
            return value
    raise BadUpload(_BROKEN)
