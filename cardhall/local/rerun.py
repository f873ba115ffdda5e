"""Asking a bot about the turns of a saved match again."""

import json
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from cardhall.bots import Choose, Turn
from cardhall.bots.answers import Answer
from cardhall.bots.messages import MessageReader, message_of, write_message
from cardhall.bots.runners import FunctionRunner


class InProcessRunner(FunctionRunner):
    """Plays one seat just as a Python bot's own process does, but here, where a debugger can reach it."""

    def __init__(self, choose: Choose) -> None:
        super().__init__(choose)
        self._reader, self._sent = MessageReader(), 0

    def ask(self, turn: Turn) -> Answer:
        message = json.loads(write_message(message_of(turn, self._sent)))
        if not self._sent:
            random.seed(message["seed"])
        self._sent = len(turn.log)
        return super().ask(self._reader.turn(message))


@contextmanager
def quietly() -> Iterator[None]:
    """For the turns that only rebuild a bot's memory: no prints, and no stopping at `breakpoint()`."""
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
            yield
    finally:
        sys.breakpointhook = hook
