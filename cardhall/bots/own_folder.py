"""Making a bot's folder its home, in the same way in the arena and in the sandbox."""

import builtins
import os
import random
import sys
from collections.abc import Mapping, Sequence
from types import ModuleType

_ALIAS = "bot_folder"


def move_into(folder: str) -> None:
    """It becomes the working folder, and the bot can import its own modules from it, whatever they are named."""
    os.chdir(folder)
    # After the standard library, which must go on finding its own modules, and before what is installed.
    standard = os.path.dirname(random.__file__)
    places = [n for n, entry in enumerate(sys.path) if entry.startswith(standard) and "-packages" not in entry]
    sys.path.insert(max(places, default=-1) + 1, folder)
    own = {
        name.removesuffix(".py")
        for name in os.listdir(folder)
        if name.endswith(".py") or os.path.isfile(os.path.join(folder, name, "__init__.py"))
    }
    if taken := {name for name in own - {"bot", "cardhall"} if _is_taken(name)}:
        _redirect_imports(folder, taken)


def _is_taken(name: str) -> bool:
    return name in sys.modules or name in sys.stdlib_module_names or name == "test"  # which that list leaves out


def _redirect_imports(folder: str, taken: set[str]) -> None:
    """With its own `random.py`, the bot's `import random` gets that one, and everyone else's gets the standard one."""
    package = sys.modules[_ALIAS] = ModuleType(_ALIAS)
    package.__path__ = [folder]
    ordinary = builtins.__import__

    def redirected(
        name: str,
        globals: Mapping[str, object] | None = None,
        locals: Mapping[str, object] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top, importer = name.partition(".")[0], str((globals or {}).get("__file__"))
        # C code imports for itself with a list for `fromlist`, under the globals of whoever called it.
        by_bot = importer.startswith(folder + os.sep) and "-packages" not in importer and fromlist != []
        if level or top not in taken or not by_bot:
            return ordinary(name, globals, locals, fromlist, level)
        found = ordinary(f"{_ALIAS}.{name}", globals, locals, fromlist)
        return found if fromlist else sys.modules[f"{_ALIAS}.{top}"]

    builtins.__import__ = redirected
