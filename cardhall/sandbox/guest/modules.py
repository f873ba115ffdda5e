"""The modules that a bot can import, which are made ready as the runner is built."""

import importlib
import marshal
import os
import pkgutil
import re
import sys
import zlib
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType

ROOT = os.path.dirname(pkgutil.__file__)
# These are imported beforehand, and so cost no fuel.
_COMMON = """
    __future__ abc annotationlib argparse array ast atexit base64 binascii bisect calendar cmath codecs collections
    collections.abc colorsys configparser contextlib contextvars copy copyreg csv dataclasses datetime decimal difflib
    dis enum errno fnmatch fractions functools gc glob graphlib gzip hashlib heapq hmac html importlib.abc
    importlib.machinery importlib.readers importlib.resources importlib.resources._adapters importlib.util inspect io
    itertools json keyword linecache locale logging marshal math numbers operator os os.path pathlib pickle pkgutil
    platform pprint queue random re reprlib secrets select shlex shutil statistics string string.templatelib struct
    sysconfig tempfile textwrap threading time timeit tokenize tomllib traceback types typing unicodedata urllib.parse
    uuid warnings weakref zipfile zlib zoneinfo
    _colorize _strptime _suggestions encodings.ascii encodings.cp437 encodings.cp1252 encodings.latin_1
    encodings.raw_unicode_escape encodings.unicode_escape encodings.utf_8_sig encodings.utf_16 encodings.utf_16_be
    encodings.utf_16_le
"""
# Python's own tests and tools, and what needs a screen.
_LEFT_OUT = {"__pycache__", "ensurepip", "idlelib", "pydoc_data", "site-packages", "test", "tkinter", "turtledemo"}
_LACKING = {
    r"\b_?(bz2|lzma|zstd)\b": "bz2, lzma or zstd, which the sandbox's Python is built without. gzip and zlib work",
    r"'_?ssl'|'pbkdf2_hmac'|'scrypt'|unsupported hash type": "OpenSSL, or the hashes that only OpenSSL has",
    "can't start new thread": "threads",
    "'os' has no attribute '(fork|pipe)'|not support processes": "processes",
    "'signal' has no attribute '(alarm|setitimer|SIGALRM)'": "signals. To stop in time, watch time.monotonic()",
}


def import_all() -> None:
    # Without its C module, datetime reads the clock through `time`, which we can replace.
    sys.modules["_datetime"] = sys.modules["_zoneinfo"] = None  # type: ignore[assignment]
    for name in _COMMON.split():
        importlib.import_module(name)
    library = importlib.import_module("cardhall")
    for module in pkgutil.walk_packages(library.__path__, "cardhall."):
        importlib.import_module(module.name)
    importlib.import_module("cardhall.bots.house").preload()
    sys.meta_path.insert(-1, _Shelf())  # before the finder of the bot's own files


class _Shelf(MetaPathFinder, Loader):
    """The rest of the standard library, which is kept compiled, and imported only if a bot asks for it."""

    def __init__(self) -> None:
        self._compiled: dict[str, bytes] = {}
        imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
        for folder, folders, names in os.walk(ROOT):
            folders[:] = sorted(set(folders) - _LEFT_OUT)
            for path in (f"{folder}/{name}" for name in sorted(names) if name.endswith(".py")):
                if path not in imported:
                    with open(path, "rb") as source:
                        code = compile(source.read(), path, "exec", dont_inherit=True)
                    self._compiled[path] = zlib.compress(marshal.dumps(code), 1)

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        stem = f"{ROOT}/{name.replace('.', '/')}"
        for file, inside in ((f"{stem}/__init__.py", [stem]), (f"{stem}.py", None)):
            if file in self._compiled:
                return spec_from_file_location(name, file, loader=self, submodule_search_locations=inside)
        return None

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(zlib.decompress(self._compiled[str(module.__file__)])), vars(module))


def explain(problem: BaseException) -> None:
    """Add the cause to an error that comes of something that the sandbox lacks."""
    said = "".join(text for text in problem.args if isinstance(text, str))[:200]
    if lacking := next((what for sign, what in _LACKING.items() if re.search(sign, said)), None):
        problem.add_note(f"A hosted bot can't use {lacking}.")
    elif isinstance(problem, ModuleNotFoundError):
        problem.add_note(
            f"A hosted bot can't use {problem.name}. It has its own files, cardhall's rules and bots, and the standard "
            "modules that need no system; nothing can be installed. If the module is yours, upload the whole folder."
        )
