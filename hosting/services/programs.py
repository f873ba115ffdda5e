"""The code of a match's hosted seats, ready to run."""

from functools import lru_cache

from django.db import close_old_connections

from cardhall.match_json import HostedSeat
from cardhall.sandbox import BadUpload, FuelLimits, Program, SandboxedSeat, load_program
from games.models import SeatState
from hosting import selectors
from hosting.models import Version

from . import runners


def new_record(state: SeatState) -> HostedSeat:
    """What a seat plays with is settled before its first turn, and holds through an upgrade. Raises BadUpload."""
    version = _version(state.hosted_version_id)
    fuel = FuelLimits()
    return {
        "version": version.number,
        "code_hash": version.code_hash,
        "runner": None if version.is_component else runners.current_hash(),
        "fuel": 0,
        "allowance": fuel.allowance,
        "bank": fuel.bank,
        "passes": [],
    }


def new_seat(state: SeatState) -> SandboxedSeat:
    """Raises BadUpload if the code is gone, or won't compile here."""
    assert state.hosted is not None
    program = _program(state.hosted_version_id, state.hosted["code_hash"], state.hosted["runner"])
    return SandboxedSeat(program, FuelLimits(state.hosted["allowance"], state.hosted["bank"]))


@lru_cache(maxsize=64)
def _program(version_id: int | None, code_hash: str, runner: str | None) -> Program:
    upload = selectors.upload_of(_version(version_id))
    if upload is None:
        raise BadUpload("Its code was deleted.")
    close_old_connections()  # back to the pool, since compiling can take minutes
    return load_program(upload, runners.load(runner) if runner else None)


def _version(version_id: int | None) -> Version:
    if version := Version.objects.filter(pk=version_id or 0).first():
        return version
    raise BadUpload("Its code was deleted.")
