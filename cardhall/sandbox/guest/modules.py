"""The modules that a bot can import. Common ones are imported as the runner is built, and so cost no fuel."""

import importlib
import pkgutil
import sys
from typing import Any

from . import shelf

_COMMON = """
    __future__ abc annotationlib argparse array ast atexit base64 binascii bisect calendar cmath codecs collections
    collections.abc colorsys configparser contextlib contextvars copy copyreg csv dataclasses datetime decimal difflib
    dis enum errno fnmatch fractions functools gc glob graphlib gzip hashlib heapq hmac html importlib.abc
    importlib.machinery importlib.readers importlib.resources importlib.resources._adapters importlib.util inspect io
    itertools json keyword linecache locale logging marshal math numbers operator os os.path pathlib pickle pkgutil
    platform pprint queue random re reprlib secrets select shlex shutil statistics string string.templatelib struct
    sysconfig tempfile textwrap threading time timeit tokenize tomllib traceback types typing unicodedata urllib.parse
    uuid warnings weakref zipfile zlib
    _colorize _strptime _suggestions encodings.ascii encodings.cp437 encodings.cp1252 encodings.latin_1
    encodings.raw_unicode_escape encodings.unicode_escape encodings.utf_8_sig encodings.utf_16 encodings.utf_16_be
    encodings.utf_16_le
"""


def import_all() -> None:
    # Without its C module, datetime reads the clock through `time`, which we can replace.
    sys.modules["_datetime"] = sys.modules["_zoneinfo"] = None  # type: ignore[assignment]
    for name in _COMMON.split():
        importlib.import_module(name)
    library = importlib.import_module("cardhall")
    for module in pkgutil.walk_packages(library.__path__, "cardhall."):
        importlib.import_module(module.name)
    importlib.import_module("cardhall.bots.house").preload()
    shelf.fill()


def explain(missing: ModuleNotFoundError) -> None:
    missing.add_note(
        f"A hosted bot can't use {missing.name}. It has its own files, cardhall's rules and bots, and the standard "
        "modules that need no system; nothing can be installed. If the module is yours, upload the whole folder."
    )


def replace_everywhere(replacements: dict[Any, Any]) -> None:
    """Swap functions in every module, so also where one has said `from time import monotonic`."""
    by_id = {id(old): new for old, new in replacements.items()}
    for module in list(sys.modules.values()):
        names = getattr(module, "__dict__", {})
        for name, value in list(names.items()):
            if id(value) in by_id:
                names[name] = by_id[id(value)]
