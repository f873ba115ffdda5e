"""Running a server. These commands start another program, so that the library never imports Django."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NoReturn

import typer

_NO_SERVER = """\
This is Cardhall's kit for bot authors, which has no server in it. To run one, on Linux, macOS or WSL,
go to a clone of Cardhall and type `make run`, or put the whole of Cardhall in place of the kit:

  pip uninstall cardhall-kit
  pip install ."""


def exec_module(module: str, arguments: Sequence[str]) -> NoReturn:
    if not (Path(__file__).parents[2] / "config" / "manage.py").exists():
        print(_NO_SERVER, file=sys.stderr)
        raise SystemExit(1)
    # -P keeps a `config` folder in the working directory from standing in for ours.
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *arguments])


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    no_league: Annotated[bool, typer.Option("--no-league", help="Don't schedule the house bots' league.")] = False,
) -> None:
    """Run a whole server on this machine: web, worker and scheduler."""
    exec_module("config.launcher", [host, str(port), *(["--no-league"] if no_league else [])])


def manage(arguments: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Run one of Django's management commands."""
    exec_module("config.manage", arguments or [])
