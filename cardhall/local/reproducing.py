"""Playing the hosted seats of a saved match again in the sandbox, to the move and to the unit of fuel."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from cardhall import sandbox
from cardhall.bots.asking import ask
from cardhall.exports import hosted_fields, turns_of_verified
from cardhall.mismatch import Mismatch, field

from .sandboxed import SandboxRunner

_MAX_FUEL = 10**13
_WASMTIME_OF_1_1_0 = "51.0.0"  # that release recorded no version


def code_hashes(export: Mapping[str, Any]) -> dict[int, str]:
    """By seat, for those that played in the sandbox."""
    seats = [seat for seat in range(len(export["seats"])) if hosted_fields(export, seat) is not None]
    return {seat: _sha256(export, seat, "code_hash") for seat in seats}


def _sha256(export: Mapping[str, Any], seat: int, name: str) -> str:
    digest = field(export["seats"][seat]["hosted"], name, str, f"seats[{seat}].hosted.").lower()
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise Mismatch(f"seats[{seat}].hosted.{name}: must be 64 hex digits.")
    return digest


def reproduce(export: Mapping[str, Any], seat: int, path: str, download: Callable[[str], bytes]) -> tuple[bool, str]:
    """Whether the code at `path` plays the seat as recorded, and that in words. `download` gets a runner by hash."""
    hosted, where = export["seats"][seat]["hosted"], f"seats[{seat}].hosted."
    recorded_fuel, *limits = (field(hosted, name, int, where) for name in ("fuel", "allowance", "bank"))
    if not all(0 <= limit <= _MAX_FUEL for limit in limits):
        raise Mismatch(f"{where}allowance and bank must be from 0 to {_MAX_FUEL:,}.")

    def python() -> sandbox.PythonRunner:
        sha256 = _sha256(export, seat, "runner")
        return sandbox.PythonRunner.from_hash(sha256, lambda: download(sha256))

    played = SandboxRunner(path, sandbox.FuelLimits(*limits), python=python).seat("", seat)
    moves = 0
    for past in turns_of_verified(export, range(seat, seat + 1)):
        now = ask(played, past.turn)
        if past.action is None:
            continue  # its answer may have lost a race, so only its fuel is known
        then_text = _describe(past.action, past.by == "clock")
        if (now_text := _describe(now.action, bool(now.mistake and now.mistake.is_timeout))) != then_text:
            difference = f"at move {past.move} it played {then_text}, and now it plays {now_text}"
            break
        moves += 1
    else:
        if played.fuel_used == recorded_fuel:
            return True, f"the same {moves:,} moves, and the same {recorded_fuel:,} fuel"
        difference = f"its moves are the same, but it used {recorded_fuel:,} fuel, and now it uses {played.fuel_used:,}"
    if (wasmtime := str(hosted.get("wasmtime", _WASMTIME_OF_1_1_0))) != sandbox.WASMTIME_VERSION:
        difference += (
            f". It was played with wasmtime {wasmtime[:20]} and you have {sandbox.WASMTIME_VERSION}, "
            "which may count fuel differently"
        )
    return False, difference


def _describe(action: str | None, out_of_fuel: bool) -> str:
    return (f"`{action}`" if action else "nothing") + (" for lack of fuel" if out_of_fuel else "")
