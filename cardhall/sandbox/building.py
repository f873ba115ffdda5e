"""Building the runner: one component that holds CPython, the rules and the house bots, and plays any Python bot."""

import hashlib
import shutil
import subprocess
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

import tzdata
from wasmtime import wat2wasm

from .cache import cached
from .compiling import child_environment
from .errors import SandboxUnavailable

_LIBRARY = Path(__file__).parents[1]
_GUEST = Path(__file__).with_name("guest")
_LIBRARY_FILES = ("__init__.py", "log.py", "referee.py", "rules/**/*", "bots/**/*")
_SUFFIXES = (".py", ".csv", ".json", ".weights", ".wit", ".wat")
_RUNNERS_FOR_GUEST = ("__init__.py", "base.py", "function.py", "python_file.py")  # the rest start processes
_WALL_SECONDS = 1800


@cache
def source_digest() -> str:
    """It changes with anything that goes into the runner. Two builds of one digest still differ in their bytes."""
    digest = hashlib.sha256(f"{version('componentize-py')} {tzdata.IANA_VERSION}".encode())
    for name, path in _sources().items():
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def build_runner() -> Path:
    """The runner of this library's source. The first call takes about 20 seconds. Raises SandboxUnavailable."""
    return cached(f"runner-{source_digest()}.wasm", _build)


def _sources() -> dict[str, Path]:
    """The files that go in, by their path inside."""
    library = {path for pattern in _LIBRARY_FILES for path in _LIBRARY.glob(pattern)}
    library -= {path for path in _LIBRARY.glob("bots/runners/*") if path.name not in _RUNNERS_FOR_GUEST}
    named = {f"cardhall/{path.relative_to(_LIBRARY).as_posix()}": path for path in library}
    named |= {f"cardhall_guest/{path.name}": path for path in _GUEST.iterdir()}
    return {name: path for name, path in sorted(named.items()) if path.suffix in _SUFFIXES}


def _build(target: Path) -> None:
    source, no_packages = target.with_name("source"), target.with_name("environment")
    for name, path in _sources().items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, source / name)
    shutil.copytree(Path(tzdata.__file__).parent, source / "tzdata")
    (source / "hash_seed.abi3.so").write_bytes(wat2wasm((_GUEST / "hash_seed.wat").read_text()))
    (no_packages / "site-packages").mkdir(parents=True)
    command = [
        *(sys.executable, "-P", "-c", "import componentize_py; componentize_py.script()"),
        *("--quiet", "--wit-path", "cardhall_guest/runner.wit", "--world", "runner"),
        *("componentize", "--stub-wasi", "cardhall_guest.main", "--output", str(target)),
    ]
    environment = child_environment(VIRTUAL_ENV=str(no_packages))  # or it would look through the installed packages
    try:
        subprocess.run(
            command, cwd=source, env=environment, capture_output=True, text=True, check=True, timeout=_WALL_SECONDS
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        raise SandboxUnavailable(f"The Python runner could not be built: {str(error.stderr)[-4000:]}") from error
