"""The rest of the standard library, compiled as the runner is built, and imported only if a bot asks for it."""

import marshal
import os
import random
import sys
import zlib
from importlib.machinery import ModuleSpec
from types import ModuleType

ROOT = os.path.dirname(random.__file__)
# Python's own tests and tools, and what needs a screen.
_LEFT_OUT = {"__pycache__", "ensurepip", "idlelib", "pydoc_data", "site-packages", "test", "tkinter", "turtledemo"}

_compiled: dict[str, bytes] = {}


def fill() -> None:
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    for folder, folders, names in os.walk(ROOT):
        folders[:] = sorted(set(folders) - _LEFT_OUT)
        for path in (f"{folder}/{name}" for name in sorted(names) if name.endswith(".py")):
            if path not in imported:
                with open(path, "rb") as source:
                    code = compile(source.read(), path, "exec", dont_inherit=True)
                _compiled[path] = zlib.compress(marshal.dumps(code), 1)


class Finder:
    """A path hook, with its finder and its loader, for the folders of the standard library."""

    def __init__(self, folder: str) -> None:
        if not f"{folder}/".startswith(f"{ROOT}/"):
            raise ImportError(folder)
        self._folder = folder

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        stem = f"{self._folder}/{name.rpartition('.')[2]}"
        for path, inside in ((f"{stem}/__init__.py", [stem]), (f"{stem}.py", None)):
            if path in _compiled:
                spec = ModuleSpec(name, self, origin=path)  # type: ignore[arg-type]
                spec.submodule_search_locations, spec.has_location = inside, True
                return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind of module will do."""

    def exec_module(self, module: ModuleType) -> None:
        exec(marshal.loads(zlib.decompress(_compiled[str(module.__file__)])), vars(module))
