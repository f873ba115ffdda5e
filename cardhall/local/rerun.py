"""Asking a bot about the turns of a saved match again."""

import json
import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from cardhall.bots import Choose, Turn
from cardhall.bots.messages import Answer, SeatState, message_of, write_message
from cardhall.bots.runners import Runner, call_choose


class InProcessRunner(Runner):
    """Plays one seat just as a Python bot's own process does, but here, where a debugger can reach it."""

    def __init__(self, choose: Choose) -> None:
        self.choose = choose
        self._state = SeatState()
        self._sent = 0

    def ask(self, turn: Turn) -> Answer:
        message = json.loads(write_message(message_of(turn, self._sent)))
        if not self._sent:
            random.seed(message["seed"])
        self._sent = len(turn.log)
        return call_choose(self.choose, self._state.turn(message))


@contextmanager
def quietly() -> Iterator[None]:
    """For the turns that only rebuild a bot's memory: no prints, and no stopping at `breakpoint()`."""
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
            yield
    finally:
        sys.breakpointhook = hook
