"""Building a bot with the command that its author is given."""

import subprocess
from pathlib import Path

from cardhall.starters import STARTERS

from .postgres import program

COMPILERS = {"c": "clang", "rust": "rustc", "go": "go", "js": "npm"}


def build(language, folder):
    program(COMPILERS[language])
    command = STARTERS[language].build
    if language == "rust" and not has_rust_target("rustc", "wasm32-wasip1"):
        # Debian 12's Rust is older than the target's present name, and rustup's may hide it.
        command = command.replace("wasm32-wasip1", "wasm32-wasi").replace("rustc", program("/usr/bin/rustc"))
    subprocess.run(command, shell=True, cwd=folder, check=True)
    return folder / "bot.wasm"


def has_rust_target(rustc, target):
    asked = subprocess.run([rustc, "--print", "target-libdir", "--target", target], capture_output=True, text=True)
    return asked.returncode == 0 and Path(asked.stdout.strip()).is_dir()
