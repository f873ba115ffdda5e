"""Loading a Python bot's file into this process."""

import inspect
import sys
from pathlib import Path
from types import CodeType, ModuleType
from typing import cast

from ..own_folder import move_into
from ..turn import Choose
from .base import LoadError
from .function import authors_traceback


def load_choose(file: Path, compiled: CodeType | None = None) -> Choose:
    """Run the file as Python would import it, with its folder on the path. A process should load only one bot."""
    taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
    module = ModuleType(file.stem if file.stem.isidentifier() and not taken else "cardhall_bot")
    module.__file__ = str(file.resolve())
    sys.modules[module.__name__] = module
    try:
        source, folder = file.read_bytes(), str(file.resolve().parent)
        if file.name == "bot.py":  # the whole folder is the bot, as it will be when hosted
            move_into(folder)
        else:
            sys.path.insert(0, folder)
        exec(compiled or compile(source, module.__file__, "exec"), module.__dict__)
    except (Exception, SystemExit) as problem:
        if "cannot contain null bytes" in str(problem):
            problem.add_note("The file may be in UTF-16, which Python can't read. Save it as UTF-8.")
        raise LoadError(f"{file} could not be loaded.\n{authors_traceback(problem)}") from None
    choose = getattr(module, "choose", None)
    if not callable(choose):
        raise LoadError(f"{file} has no function `choose(turn)`. `cardhall new NAME` writes a bot that has.")
    if inspect.iscoroutinefunction(choose):
        raise LoadError(f"`choose` in {file} must be a plain function, not `async`.")
    return cast(Choose, choose)
