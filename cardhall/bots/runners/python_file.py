"""Loading a Python bot's file into this process."""

import inspect
import sys
from pathlib import Path
from types import ModuleType
from typing import cast

from ..turn import Choose
from .base import LoadError
from .function import authors_traceback


def load_choose(file: Path) -> Choose:
    """Run the file as Python would import it, with its folder on the path. A process should load only one bot."""
    if file.suffix.lower() == ".zip":
        raise LoadError(f"{file} plays only with --sandbox. Or unpack it, and give the folder.")
    taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
    module = ModuleType(file.stem if file.stem.isidentifier() and not taken else "cardhall_bot")
    module.__file__ = str(file.resolve())
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(file.resolve().parent))
    try:
        exec(compile(file.read_bytes(), module.__file__, "exec"), module.__dict__)
    except (Exception, SystemExit) as problem:
        raise LoadError(f"{file} could not be loaded.\n{authors_traceback(problem)}") from None
    choose = getattr(module, "choose", None)
    if not callable(choose):
        raise LoadError(f"{file} has no function `choose(turn)`. `cardhall new NAME` writes a bot that has.")
    if inspect.iscoroutinefunction(choose):
        raise LoadError(f"`choose` in {file} must be a plain function, not `async`.")
    return cast(Choose, choose)
