"""Reading the environment. A wrong setting stops the start, with a message that names it.

django-environ parses DATABASE_URL for us, but its readers are too lenient for the rest: `env.bool` takes a typing slip
for False, which would turn the rate limits off, and `env.int` fails with a traceback that does not name the setting.
"""

import os
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

T = TypeVar("T")

ROOT = Path(__file__).resolve().parents[1]

NAMES: set[str] = set()
"""Every setting that has been asked for."""


def wrong(name: str, problem: str) -> SystemExit:
    return SystemExit(f"The setting {name} is wrong: {problem}")


def read(name: str, default: T, parse: Callable[[str], T]) -> T:
    NAMES.add(name)
    text = os.environ.get(name, "").strip()
    try:
        if not text and (file := os.environ.get(f"{name}_FILE")):
            text = Path(file).read_text().strip()
        return parse(text) if text else default
    except (OSError, ValueError) as error:
        raise wrong(name, str(error)) from None


def misspelt() -> dict[str, str]:
    """Variables that are nearly a setting, with the setting. The command line has CARDHALL_ variables of its own."""
    ours = {name.removeprefix("CARDHALL_"): name for name in NAMES}
    strays = [name for name in os.environ if name.startswith("CARDHALL_") and name.removesuffix("_FILE") not in NAMES]
    near = {name: get_close_matches(name.removeprefix("CARDHALL_"), ours, 1, 0.8) for name in strays}
    return {name: ours[found[0]] for name, found in near.items() if found}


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


def percent(text: str) -> int:
    number = text.removesuffix("%").strip()
    if text.lower() == "off":
        return 0
    if not (number.isascii() and number.isdigit() and int(number) <= 100):
        raise ValueError(f"{text!r} is not a whole percentage from 0 to 100.")
    return int(number)


def choice(*allowed: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text.lower() not in allowed:
            raise ValueError(f"{text!r} is not one of {', '.join(allowed)}.")
        return text.lower()

    return parse


def secret(least: int) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if len(text) < least:
            raise ValueError(f"it needs {least} characters or more. `openssl rand -hex 32` makes a good one.")
        return text

    return parse


def origin(text: str) -> str:
    """As a browser would send it: in lower case, and without a usual port."""
    url = urlsplit(text.lower().rstrip("/"))
    if url.scheme not in ("http", "https") or not url.hostname or url.path or url.query or url.fragment or url.username:
        raise ValueError("give the site's address with no path, such as https://cards.example.org.")
    usual_port = url.port == {"http": 80, "https": 443}[url.scheme]
    return f"{url.scheme}://{(url.netloc.rpartition(':')[0] if usual_port else url.netloc).encode('idna').decode()}"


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
EMBEDDED_DATABASE = DATA / "cardhall.sqlite3"
WEB_THREADS = read("CARDHALL_WEB_THREADS", 4, count(1))
URL = read("CARDHALL_URL", "", origin)
