"""The `cardhall` command."""

import io
import sys

__all__ = ["main"]


def main() -> None:
    try:
        # Imported late: each of the arena's processes loads this module, and needs none of the commands.
        from .server import exec_module

        # Django reads its own arguments, `--` and `--help` included, so they skip our parser.
        if sys.argv[1:2] == ["manage"]:
            exec_module("config.manage", sys.argv[2:])

        from .app import run

        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a terminal with no suits or arrows still gets the rest
        run(sys.argv[1:])
    except KeyboardInterrupt:
        raise SystemExit(130) from None
