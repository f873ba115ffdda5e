"""A `bot.py` as the editor's text, and back, with its encoding and its line ends kept."""

import codecs
import io
import tokenize
from importlib.util import decode_source

from common.errors import Invalid

# A form's fields may have 256 KB in all. editor.js checks this limit too.
EDITABLE_BYTES = 200 * 1024
TOO_LONG = f"The editor takes {EDITABLE_BYTES // 1024} KB of code at most. Upload this as a file instead."


def fits(text: str) -> bool:
    """A browser sends the end of each line as two bytes."""
    return len(text.encode()) + text.count("\n") <= EDITABLE_BYTES


def to_text(source: bytes) -> str | None:
    """None if the editor can't hold it unchanged."""
    try:
        text = decode_source(source)
        return text if fits(text) and "\0" not in text else None
    except (SyntaxError, UnicodeError, LookupError):
        return None


def to_bytes(text: str, original: bytes) -> bytes:
    if original.partition(b"\n")[0].endswith(b"\r"):
        text = text.replace("\n", "\r\n")
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(text.encode()).readline)[0]
        return text.encode("utf-8-sig" if encoding == "utf-8" and original.startswith(codecs.BOM_UTF8) else encoding)
    except UnicodeEncodeError as error:
        why = f"The file says that it is in {encoding}, which has no “{text[error.start]}”."
        raise Invalid({"code": why}) from None
    except (SyntaxError, UnicodeError, LookupError):
        raise Invalid({"code": "The “coding” comment at the top names an encoding that Python doesn't know."}) from None
