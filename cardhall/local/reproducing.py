"""Playing the hosted seats of a saved match again in the sandbox, to the move and to the unit of fuel."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from cardhall import sandbox
from cardhall.bots.asking import ask
from cardhall.exports import hosted_fields, turns_of_verified
from cardhall.mismatch import Mismatch, field

from .sandboxed import SandboxRunner

_MAX_FUEL = 10**13
_WASMTIME_OF_1_1_0 = "51.0.0"  # that release recorded no version


class HostedSeat(NamedTuple):
    seat: int
    code_hash: str
    runner: str | None
    """The SHA-256 of the Python runner. Other languages need none."""
    fuel: int
    limits: sandbox.FuelLimits
    wasmtime: str


class Reproduction(NamedTuple):
    moves: int
    fuel: int
    difference: str | None


def hosted_seats(export: Mapping[str, Any]) -> list[HostedSeat]:
    found = []
    for seat in range(len(export["seats"])):
        if (hosted := hosted_fields(export, seat)) is None:
            continue
        where = f"seats[{seat}].hosted."
        fuel, *limits = (field(hosted, name, int, where) for name in ("fuel", "allowance", "bank"))
        if not all(0 <= limit <= _MAX_FUEL for limit in limits):
            raise Mismatch(f"{where}allowance and bank must be from 0 to {_MAX_FUEL:,}.")
        runner = None if hosted.get("runner") is None else _sha256(hosted, "runner", where)
        wasmtime = field(hosted, "wasmtime", str, where) if "wasmtime" in hosted else _WASMTIME_OF_1_1_0
        code_hash = _sha256(hosted, "code_hash", where)
        found.append(HostedSeat(seat, code_hash, runner, fuel, sandbox.FuelLimits(*limits), wasmtime))
    return found


def _sha256(hosted: Mapping[str, Any], name: str, where: str) -> str:
    digest = field(hosted, name, str, where).lower()
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise Mismatch(f"{where}{name}: must be 64 hex digits.")
    return digest


def reproduce(
    export: Mapping[str, Any], hosted: HostedSeat, path: str, python: sandbox.PythonRunner | None
) -> Reproduction:
    """Ask the code at `path` every turn that the seat was asked, and stop at the first answer that differs."""
    runner = SandboxRunner(path, python, hosted.limits)
    moves, fuel, difference = 0, 0, None
    for past in turns_of_verified(export, range(hosted.seat, hosted.seat + 1)):
        now = ask(runner, past.turn)
        fuel = runner.fuel_use(past.turn.match, hosted.seat).total
        if past.action is None:
            continue  # its answer may have lost a race, so only its fuel is known
        then_text = _describe(past.action, past.by == "clock")
        if (now_text := _describe(now.action, bool(now.mistake and now.mistake.is_timeout))) != then_text:
            difference = f"at move {past.move} it played {then_text}, and now it plays {now_text}"
            break
        moves += 1
    if difference is None and fuel != hosted.fuel:
        difference = f"its moves are the same, but it used {hosted.fuel:,} fuel, and now it uses {fuel:,}"
    if difference and hosted.wasmtime != sandbox.WASMTIME_VERSION:
        difference += (
            f". It was played with wasmtime {hosted.wasmtime[:20]} and you have {sandbox.WASMTIME_VERSION}, "
            "which may count fuel differently"
        )
    return Reproduction(moves, fuel, difference)


def _describe(action: str | None, out_of_fuel: bool) -> str:
    return (f"`{action}`" if action else "nothing") + (" for lack of fuel" if out_of_fuel else "")
