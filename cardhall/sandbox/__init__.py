"""Runs a bot's code in WebAssembly, with no network, files or clock, and with fuel to measure its work.

An `Upload` is the code, `load_program` makes it ready to run, and a `SandboxedSeat` plays one seat of one match.
"""

from .checking import Check, check
from .engine import WASMTIME_VERSION
from .errors import BadUpload, SandboxUnavailable
from .programs import Program, PythonRunner, load_program, local_runner
from .seats import FuelLimits, SandboxedSeat
from .threads import cpu_seconds, enlarge_stacks
from .uploads import Upload, read_files, read_path, read_upload

__all__ = [
    "WASMTIME_VERSION",
    "BadUpload",
    "Check",
    "FuelLimits",
    "Program",
    "PythonRunner",
    "SandboxUnavailable",
    "SandboxedSeat",
    "Upload",
    "check",
    "cpu_seconds",
    "enlarge_stacks",
    "load_program",
    "local_runner",
    "read_files",
    "read_path",
    "read_upload",
]
