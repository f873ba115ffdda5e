"""A saved match in the terminal: all its moves with their numbers, or the table around one move."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.text import Text

from cardhall.exports import notes_by_seq, steps
from cardhall.log import Entry
from cardhall.rules import OPEN, Game, get_game
from cardhall.wording import names_at, printable

from .position import TerminalNarrator, table


class ReplayText:
    """With `seat`, it shows only what that seat could see. Move N is the entry with seq N + 1, as on the site."""

    def __init__(self, export: Mapping[str, Any], seat: int | None) -> None:
        self._export, self._seat = export, seat
        self._names, self._notes = names_at(export), notes_by_seq(export)
        self._narrator = TerminalNarrator(get_game(export["game"]), self._names)
        self._margin = len(str(len(export["log"]))) + 2

    def all_moves(self, tables: bool) -> Iterator[Text]:
        """The table is shown after each deal, or with `tables`, after every move."""
        for referee, entry, _ in steps(self._export):
            yield from self._move(entry)
            if tables or entry.kind == "start" or any(event["type"] == "round_started" for event in entry.events):
                yield from [Text(), *self._table(referee.game, self._seat), Text()]

    def one_move(self, move: int) -> Iterator[Text]:
        for referee, entry, _ in steps(self._export):
            if entry.seq == move and (following := self._export["log"][move])["kind"] == "move":
                seat = following["seat"] if self._seat is None else self._seat
                yield Text(f"Before move {move}, as {self._names[seat]} (seat {seat}) saw it:\n", "bold")
                yield from self._table(referee.game, seat)
                yield Text(f"Legal {', '.join(referee.legal(seat)) or 'nothing'}\n")
            elif entry.seq == move + 1:
                yield from self._move(entry)
                side = "with all cards" if self._seat is None else f"as {self._names[self._seat]} saw it"
                yield Text(f"\nAfter {f'move {move}' if move else 'the deal'}, {side}:\n", "bold")
                yield from self._table(referee.game, self._seat)
                return

    def _table(self, game: Game, seat: int | None) -> list[Text]:
        return table(game.slug, game.open_view() if seat is None else game.view(seat), self._names, seat or 0)

    def _move(self, entry: Entry) -> Iterator[Text]:
        told = entry.told_to(OPEN if self._seat is None else self._seat)
        label = str(entry.seq - 1)
        for sentence in self._narrator.lines(told):
            yield Text.assemble((label.rjust(self._margin - 2) + "  ", "dim"), sentence)
            label = ""
        if self._seat in (None, entry.seat):
            for line in printable(self._notes.get(entry.seq, "")).splitlines():
                yield Text(f"{'':{self._margin}}# {line}", "italic")
