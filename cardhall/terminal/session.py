"""A person's match in the terminal. The log scrolls above, and the position stays below, next to the prompt."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress

from prompt_toolkit import ANSI, Application, PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console, RenderableType

from cardhall.errors import KitError
from cardhall.online.client import Json
from cardhall.online.connections import MatchConnection
from cardhall.rules import get_game
from cardhall.wording import names_at, printable

from .commands import HELP, read_move
from .position import TerminalNarrator, position


class TerminalSession:
    def __init__(self, connection: MatchConnection, match: Json, screen: Console) -> None:
        self.match = match
        self._connection, self._screen = connection, screen
        self._changed = threading.Condition()
        self._shown_seq = 0
        self._received_at = time.monotonic()
        self._failure: Exception | None = None

    def play(self) -> None:
        """Until the match ends, or the person leaves."""
        live = sys.stdin.isatty() and self._screen.is_terminal and not self._screen.is_dumb_terminal
        with suppress(KeyboardInterrupt, EOFError), patch_stdout(raw=True) if live else nullcontext():
            threading.Thread(target=self._watch, daemon=True).start()
            for line in self._typed_live() if live else self._typed_in_turn():
                if not self._run_command(" ".join(line.lower().split())):
                    break
        if self._failure:
            raise self._failure

    @property
    def _over(self) -> bool:
        ended = self.match["status"] in ("finished", "void") and self._shown_seq == self.match["seq"]
        return ended or self._failure is not None

    def _watch(self) -> None:
        while not self._over:
            try:
                match, entries = self._connection.look(self._shown_seq, seconds=20)
                narrator = TerminalNarrator(get_game(match["game"]), names_at(match), match["you"]["seat"])
                for entry in entries:
                    for sentence in narrator.lines(entry):
                        self._screen.print(sentence)
                self.match, self._received_at = match, time.monotonic()
                self._shown_seq = match["seq"]
            except Exception as problem:
                self._failure = problem
            with self._changed:
                self._changed.notify_all()

    def _run_command(self, typed: str) -> bool:
        """Returns False if the person leaves."""
        if typed in ("quit", "exit"):
            return False
        try:
            if typed in ("help", "?"):
                self._screen.print(HELP)
            elif typed == "resign":
                self._catch_up(self._connection.resign())
                return False
            elif typed:
                match = self.match
                action = read_move(typed, match)
                self._catch_up(self._connection.move(match["you"]["turn"], action))
        except KitError as problem:
            self._screen.print(printable(str(problem)), style="bold")
        return True

    def _catch_up(self, seq: int) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._shown_seq >= seq or self._over)

    def _typed_in_turn(self) -> Iterator[str]:
        """For a pipe or a plain terminal: a line is read only when the game waits for one."""
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._over or (self._shown_seq == self.match["seq"] and self._is_due()))
            if self._over:
                return
            self._screen.print(position(self.match))
            yield input("> ")

    def _is_due(self) -> bool:
        return self.match["you"]["seat"] in self.match["to_act"]

    def _typed_live(self) -> Iterator[str]:
        moves = WordCompleter(lambda: self.match["you"]["legal"], sentence=True, match_middle=True)
        session: PromptSession[str] = PromptSession(
            self._prompt,
            completer=moves,
            complete_while_typing=False,
            reserve_space_for_menu=0,
            refresh_interval=0.1,
            erase_when_done=True,
        )
        session.app.after_render += self._close_if_over
        while not self._over:
            yield session.prompt()

    def _close_if_over(self, prompt: Application[str]) -> None:
        if self._over and prompt.is_running and not prompt.is_done:
            prompt.exit(result="")

    def _prompt(self) -> ANSI:
        left = self.match["you"].get("time_left_ms") if self._is_due() else None
        clock = "" if left is None else f"{max(0, left / 1000 - (time.monotonic() - self._received_at)):.0f} s "
        return ANSI(f"{self._drawn(position(self.match))}{clock}> ")

    def _drawn(self, shown: RenderableType) -> str:
        with self._screen.capture() as drawing:
            self._screen.print(shown)
        return drawing.get().replace("\N{NO-BREAK SPACE}", " ")  # the prompt would underline them
