"""Reading a bot as the user types it: a file, a folder, `cmd:PROGRAM` or `house:NAME`, perhaps with parameters."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from cardhall.bots.house import house_names
from cardhall.bots.runners import LoadError
from cardhall.bots.runners.program import split_command
from cardhall.bots.turn import Params
from cardhall.starters import how_to_build

_WITH_PARAMS = re.compile(r"(.+?):\s*([A-Za-z_][\w.-]*\s*=.*)", re.DOTALL)
_WORDS = {"true": True, "false": False, "null": None}


@dataclass(frozen=True)
class BotSpec:
    kind: Literal["house", "python", "program", "wasm"]
    """A `wasm` bot always plays in the sandbox. A zip counts as one, whatever its language."""
    target: str
    """The house name, the command, or the path of the file or folder."""
    name: str
    """The name of its file or folder, which is also the name that it is registered under by default."""
    params: Params = field(default_factory=dict)

    @property
    def file(self) -> Path:
        path = Path(self.target)
        return path / "bot.py" if path.is_dir() else path


def is_house(name: str) -> bool:
    return name.strip().lower().startswith("house:")


def is_local(typed: str) -> bool:
    """Whether this means a bot on this machine, and not the name of a player on a server."""
    return bool(re.search(r"[:/\\]|\.(py|wasm|zip)$|^\.+$", typed.strip())) or _main_file(typed) is not None


def read_spec(typed: str) -> BotSpec:
    """Raises LoadError."""
    prefix = re.match(r"\s*(cmd|house)\s*:", typed, re.IGNORECASE)
    rest, params = typed[prefix.end() :] if prefix else typed, {}
    if (found := _WITH_PARAMS.fullmatch(rest)) and not os.path.exists(rest):
        rest, params = found[1], read_params(found[2])
    if not prefix:
        return replace(_file_spec(rest), params=params)
    if prefix[1].lower() == "cmd":
        words = split_command(rest)
        script = next((word for word in words[1:] if os.path.isfile(word)), words[0])
        return BotSpec("program", rest.strip(), Path(script).stem, params)
    name = "house:" + "".join(rest.lower().split())
    if name not in house_names():
        raise LoadError(f"There is no {name}. The house bots are {', '.join(house_names())}.")
    if params:
        raise LoadError(f"{name} takes no parameters.")
    return BotSpec("house", name, name)


def read_params(typed: str) -> Params:
    params: Params = {}
    for pair in typed.rstrip(", ").split(","):
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and pair.strip().isprintable()):
            raise LoadError(f"A parameter is NAME=VALUE, as in mybot.py:depth=3,greed=0.5, not {pair!r}.")
        if name in params:
            raise LoadError(f"The parameter {name} is given twice.")
        params[name] = _read_value(value)
    return params


def _read_value(text: str) -> object:
    """A number, true, false or null if it looks like one, and otherwise text."""
    if re.fullmatch(r"[+-]?[0-9]{1,18}", text):
        return int(text)
    if re.fullmatch(r"[+-]?([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=e))(e[+-]?[0-9]+)?", text, re.IGNORECASE):
        return float(text) if math.isfinite(float(text)) else text
    return _WORDS.get(text.lower(), text)


def _file_spec(typed: str) -> BotSpec:
    path = os.path.expanduser(typed)
    for file in (path, f"{path}.py"):
        if os.path.isfile(file):
            if hint := how_to_build(file):
                raise LoadError(hint)
            return BotSpec("wasm" if file.lower().endswith((".wasm", ".zip")) else "python", file, Path(file).stem)
    if os.path.isdir(path):
        if (main := _main_file(path)) is None:
            hint = how_to_build(*sorted(os.listdir(path))) or ""
            raise LoadError(f"The folder {typed} has no bot.py or bot.wasm in it. {hint}".rstrip())
        return BotSpec("python" if main == "bot.py" else "wasm", path, Path(path).resolve().name)
    if (house := f"house:{typed.lower()}") in house_names():
        hint = f"Did you mean {house}?"
    elif ":" in typed[2:]:
        hint = "Parameters are written as in mybot.py:depth=3,greed=0.5."
    else:
        hint = "`cardhall new NAME` writes one."
    raise LoadError(f"There is no bot file {typed}. {hint}")


def _main_file(folder: str) -> str | None:
    return next((name for name in ("bot.py", "bot.wasm") if os.path.isfile(Path(folder, name))), None)


def distinct_names(specs: Sequence[BotSpec]) -> list[str]:
    """Each bot's name with its parameters. Bots that would share a name get their paths, or else numbers."""
    names = []
    for spec in specs:
        shared = any(other.name == spec.name and other.target != spec.target for other in specs)
        params = ",".join(f"{name}={_show_value(value)}" for name, value in spec.params.items())
        names.append((spec.target if shared else spec.name) + (params and f":{params}"))
    return [
        f"{name} #{names[: index + 1].count(name)}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _show_value(value: object) -> str:
    return next((word for word, meant in _WORDS.items() if value is meant), str(value))
