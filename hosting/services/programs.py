"""The code of hosted seats, ready to run."""

import threading

from django.db import close_old_connections

from cardhall.gauntlet import SHARED_DEAL
from cardhall.match_json import HostedSeat
from cardhall.sandbox import WASMTIME_VERSION, BadUpload, FuelLimits, Program, SandboxedSeat, load_program
from games.models import Match, SeatState
from hosting import selectors
from hosting.models import Version

from . import runners

_MOST_KEPT, _MOST_BYTES_KEPT = 64, 128 * 1024 * 1024

_lock = threading.Lock()
_kept: dict[tuple[object, ...], Program] = {}  # the least recently used first


def new_record(match: Match, state: SeatState) -> HostedSeat:
    """What a seat plays with is settled before its first turn, and holds through an upgrade. Raises BadUpload."""
    version = _version(state.hosted_version_id)
    fuel = FuelLimits.scaled_to(state.fuel) if state.fuel else FuelLimits()
    record: HostedSeat = {
        "version": version.number,
        "code_hash": version.code_hash,
        "runner": runners.current_hash() if version.is_python else None,
        "fuel": 0,
        "allowance": fuel.allowance,
        "bank": fuel.bank,
        "passes": [],
        "move_fuel": [],
        "wasmtime": WASMTIME_VERSION,
    }
    if match.shares_deal:
        record["match"] = SHARED_DEAL
    return record


def new_seat(state: SeatState) -> SandboxedSeat:
    """Raises BadUpload if the code is gone, or won't compile here."""
    assert state.hosted is not None
    program = _program(state.hosted_version_id, state.hosted["code_hash"], state.hosted["runner"])
    return SandboxedSeat(program, FuelLimits(state.hosted["allowance"], state.hosted["bank"]))


def _program(version_id: int | None, code_hash: str, runner: str | None) -> Program:
    program = _kept.get(key := (version_id, code_hash, runner)) or _load(version_id, runner)
    with _lock:
        _kept.pop(key, None)
        _kept[key] = program
        while len(_kept) > _MOST_KEPT or sum(each.size for each in _kept.values()) > _MOST_BYTES_KEPT:
            del _kept[next(iter(_kept))]
    return program


def _load(version_id: int | None, runner: str | None) -> Program:
    upload = selectors.upload_of(_version(version_id))
    if upload is None:
        raise BadUpload("Its code was deleted.")
    close_old_connections()  # back to the pool, since compiling can take minutes
    return load_program(upload, runners.load(runner) if runner else None)


def _version(version_id: int | None) -> Version:
    if version := Version.objects.filter(pk=version_id or 0).first():
        return version
    raise BadUpload("Its code was deleted.")
