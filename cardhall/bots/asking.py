"""Asking a bot for its move. Every bot is asked and judged here, so a mistake costs the same wherever it plays."""

import reprlib
from typing import NamedTuple

from cardhall.rules import get_game

from .answers import Mistake, clean_note, illegal
from .runners import Runner
from .turn import MAX_NOTE_LENGTH, Turn


class Decision(NamedTuple):
    action: str | None
    """A legal action, which after a mistake is the default one. None lets a turn that is not due go by."""
    note: str | None = None
    """The bot's own."""
    mistake: Mistake | None = None

    @property
    def full_note(self) -> str | None:
        """The note that is saved with the move. It ends with the mistake, if there was one."""
        if self.mistake is None:
            return self.note
        detail = self.mistake.detail[-MAX_NOTE_LENGTH // 2 :]
        return clean_note(f"{(self.note or '')[: MAX_NOTE_LENGTH - len(detail) - 1]}\n{detail}".lstrip("\n"))


def ask(runner: Runner, turn: Turn) -> Decision:
    """Raises LoadError if the bot can't be started, but never for a fault in its play."""
    legal = turn.legal[:]  # a bot in this process may sort or empty its own list
    action, note, mistake = runner.ask(turn)
    if mistake is None:
        if action in legal or (action is None and not turn.due):
            return Decision(action, note)
        if action is None:
            mistake = Mistake("illegal", "no answer", "It gave no action, though the game waits for one.")
        elif (respelt := get_game(turn.game).canonical(action)) in legal:
            return Decision(respelt, note)
        else:
            mistake = illegal(f"It answered {reprlib.repr(action)}, and the legal actions were: {', '.join(legal)}.")
    return Decision(get_game(turn.game).default_move(turn.view, legal) if turn.due else None, note, mistake)
