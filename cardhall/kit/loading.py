"""Finding a bot from what the user typed: a Python file, or `house:NAME`."""

import inspect
import itertools
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from cardhall.bots import Choose, house_bots
from cardhall.rules import GAMES

from .errors import KitError

_module_numbers = itertools.count()


@dataclass(frozen=True, slots=True)
class Bot:
    name: str
    choose: Choose


def is_house(name: str) -> bool:
    return name.strip().lower().startswith("house:")


def load_bot(source: str) -> Bot:
    """Each call gives a bot with its own globals, so a file can play against itself."""
    if is_house(source):
        return _house_bot("".join(source.lower().split()))
    path = _find(source)
    choose = getattr(_run_file(path), "choose", None)
    if not callable(choose):
        raise KitError(f"{path} has no function `choose(turn)`. `cardhall new NAME` writes a bot that has.")
    if inspect.iscoroutinefunction(choose):
        raise KitError(f"`choose` in {path} must be a plain function, not `async`.")
    return Bot(path.stem, choose)


def _house_bot(name: str) -> Bot:
    by_game = {slug: bots[name].choose for slug in GAMES if name in (bots := house_bots(slug))}
    if not by_game:
        raise KitError(f"There is no {name}. The house bots are {', '.join(_house_names())}.")
    return Bot(name, lambda turn: by_game[turn.game](turn))


def _house_names() -> list[str]:
    return list(dict.fromkeys(name for slug in GAMES for name in house_bots(slug)))


def _find(source: str) -> Path:
    for path in (Path(source), Path(f"{source}.py")):
        if path.is_file():
            return path
    house = f"house:{source.lower()}"
    hint = f"Did you mean {house}?" if house in _house_names() else "`cardhall new NAME` writes one."
    raise KitError(f"There is no bot file {source}. {hint}")


def _run_file(path: Path) -> ModuleType:
    module = ModuleType(f"cardhall_bot_{next(_module_numbers)}")
    module.__file__ = str(path.resolve())
    sys.modules[module.__name__] = module
    try:
        with _own_imports(path.resolve().parent):
            exec(compile(path.read_bytes(), module.__file__, "exec"), module.__dict__)
    except (Exception, SystemExit) as problem:
        raise KitError(f"{path} could not be loaded.\n{authors_traceback(problem)}") from None
    return module


@contextmanager
def _own_imports(folder: Path) -> Iterator[None]:
    """Let a bot import the files beside it, without getting another bot's files of the same name."""
    known = set(sys.modules)
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))
        if str(folder) not in sys.path:
            sys.path.append(str(folder))
        beside = {name for name in set(sys.modules) - known if _lies_in(folder, name)}
        for name in [name for name in sys.modules if name.partition(".")[0] in beside]:
            del sys.modules[name]


def _lies_in(folder: Path, name: str) -> bool:
    found = vars(sys.modules[name]) if isinstance(sys.modules[name], ModuleType) else {}
    return found.get("__file__") == str(folder / f"{name}.py") or str(folder / name) in (found.get("__path__") or ())


def authors_traceback(problem: BaseException) -> str:
    """The traceback without our own frame, which called the author's code."""
    frames = problem.__traceback__.tb_next if problem.__traceback__ else None
    return "".join(traceback.format_exception(type(problem), problem, frames)).rstrip()
