"""Compiling a Python bot's bot.py once, since that can take longer than all of its turns in a round.

An instance of its own does it, so every instance that plays starts alike, and a match repeats to the unit of fuel.
"""

from base64 import b64encode
from contextlib import closing
from functools import lru_cache

from wasmtime.component import Component

from . import limits
from .component_instance import ComponentInstance
from .instance import Trap


def bytecode_of(runner: Component, source: bytes) -> str:
    """Empty for a long file, one with an error or a warning, or an older runner. Each instance then compiles it."""
    return _compile(runner, source) if len(source) <= limits.ANSWER_BYTES else ""


@lru_cache(maxsize=300)  # every bot of the largest gauntlet
def _compile(runner: Component, source: bytes) -> str:
    if runner.get_export_index("compile") is None:
        return ""
    with closing(ComponentInstance(runner, asked="compile")) as compiler:
        try:
            return compiler.answer(b64encode(source), limits.FUEL_ALLOWANCE)
        except Trap:
            return ""
