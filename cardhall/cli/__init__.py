"""The `cardhall` command."""

import sys

from .server import hand_over

__all__ = ["main"]


def main() -> None:
    # Django reads its own arguments, `--` and `--help` included, so they skip our parser.
    if sys.argv[1:2] == ["manage"]:
        hand_over("config.manage", sys.argv[2:])

    from .app import app

    app(prog_name="cardhall")
