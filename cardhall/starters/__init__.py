"""Working bots in languages other than Python, which `cardhall new` writes, and the commands that build them."""

from importlib.resources import files
from typing import NamedTuple


class Starter(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    """Those of the language's source files. The starter is `bot` with the first."""
    build: str
    """Run in the bot's folder, it writes `bot.wasm`."""

    def files(self) -> dict[str, bytes]:
        found = [files(__name__) / f"bot{self.suffixes[0]}"]
        if ".js" in self.suffixes:
            found += [files(__name__) / "package.json", files("cardhall") / "sandbox" / "bot.wit"]
        return {file.name: file.read_bytes() for file in found}


STARTERS = {
    "c": Starter("C", (".c",), "clang --target=wasm32-wasi -O2 -s bot.c -o bot.wasm"),
    "rust": Starter("Rust", (".rs",), "rustc --target wasm32-wasip1 -O -C strip=symbols bot.rs -o bot.wasm"),
    "go": Starter("Go", (".go",), "GOOS=wasip1 GOARCH=wasm go build -o bot.wasm bot.go"),
    "js": Starter("JavaScript", (".js", ".mjs"), "npm run build"),
}


def how_to_build(*names: str) -> str | None:
    """A sentence for the first of these files that is source code."""
    for name in names:
        for language, starter in STARTERS.items():
            if name.lower().endswith(starter.suffixes):
                return (
                    f"{name[:80]!r} is {starter.title} source code. Build it with `{starter.build}`, as in the folder "
                    f"that `cardhall new NAME --language {language}` writes, and use the bot.wasm that this makes."
                )
    return None


def how_to_rebuild() -> str:
    commands = "; ".join(f"{STARTERS[name].title}: `{STARTERS[name].build}`" for name in ("c", "rust", "go"))
    return f"Build it for WASI preview 1, and use the bot.wasm that this makes. {commands}."
