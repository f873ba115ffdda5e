"""Reading the environment. A wrong setting stops the start, by name."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[1]


def wrong(name: str, problem: str) -> SystemExit:
    return SystemExit(f"The setting {name} is wrong: {problem}")


def read(name: str, default: T, parse: Callable[[str], T]) -> T:
    text = os.environ.get(name, "").strip()
    try:
        return parse(text) if text else default
    except ValueError as error:
        raise wrong(name, str(error)) from None


def switch(text: str) -> bool:
    if text.lower() not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
        raise ValueError(f"{text!r} is neither on nor off.")
    return text.lower() in ("on", "true", "yes", "1")


def count(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isascii() and text.isdigit() and int(text) >= least):
            raise ValueError(f"{text!r} is not a whole number from {least} up.")
        return int(text)

    return parse


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _data_folder() -> Path:
    in_checkout = (ROOT / "manage.py").exists()
    shared = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
    usual = ROOT / "data" if in_checkout else shared / "cardhall"
    folder = read("CARDHALL_DATA", usual, lambda text: Path(text).expanduser().resolve())
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise wrong("CARDHALL_DATA", f"can't make the folder {folder} ({error.strerror}).") from None
    if not os.access(folder, os.W_OK):
        raise wrong("CARDHALL_DATA", f"can't write in {folder}.")
    return folder


DATA = _data_folder()
WEB_THREADS = read("CARDHALL_WEB_THREADS", 4, count(1))
