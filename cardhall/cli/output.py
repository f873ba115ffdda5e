"""Writing to the terminal. Names and messages come from other people, so they are never read as markup or escapes."""

import json
import logging
import sys
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import track
from rich.segment import Segments
from rich.table import Table
from rich.text import Text

from cardhall.wording import printable

Cell = str | int | float | None
Columns = dict[str, str | Callable[[Any], Cell]]
"""For each heading, the name of a field, or a function of the item."""


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str) -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def minute(time: str) -> str:
    """One of the server's times, which are in UTC, as people write it."""
    return f"{datetime.fromisoformat(time):%Y-%m-%d %H:%M}"


def show_lines(lines: Iterable[Text]) -> None:
    """Rich's layout takes seconds over a long match, so the terminal is left to wrap the lines."""
    screen = console()
    if screen.color_system:
        screen.print(Segments(segment for line in lines for segment in line.render(screen, "\n")), soft_wrap=True)
    else:
        for line in lines:
            print(line.plain.replace("\N{NO-BREAK SPACE}", "").rstrip(" "))


def with_progress(items: Sequence[Any], doing: str) -> Iterable[Any]:
    screen = console(stderr=True)
    return track(items, doing, console=screen, transient=True, disable=not screen.is_terminal)


def show_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def show_list(items: Iterable[Any], columns: Columns, if_empty: str = "", as_json: bool = False) -> None:
    if as_json:
        show_json(list(items))
    else:
        rows = [[item[cell] if isinstance(cell, str) else cell(item) for cell in columns.values()] for item in items]
        show_table(list(columns), rows, if_empty)


def show_table(headings: Sequence[str], rows: Iterable[Sequence[Cell]], if_empty: str = "") -> None:
    """Columns of numbers go to the right. Nothing is cut short, since ids are there to be copied."""
    cells = [[_cell_text(cell) for cell in row] for row in rows]
    if not cells:
        say(if_empty)
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, column in zip(headings, zip(*cells, strict=True), strict=True):
        numeric = all(set(cell) <= set("0123456789.,%+-–/? ms") for cell in column)
        table.add_column(heading, justify="right" if numeric else "left")
    for row in cells:
        table.add_row(*row)
    screen = console()
    screen.width = 10_000
    with screen.capture() as drawn:
        screen.print(table)
    print("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def _cell_text(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "" if cell is None else " ".join(printable(str(cell)).split())


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def show_kit_log() -> None:
    """Our own logger only, so that a bot is free to set up logging as it likes."""
    handler, logger = logging.StreamHandler(), logging.getLogger("cardhall")
    handler.setFormatter(_Printable("%(asctime)s %(message)s", "%H:%M:%S"))
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
