"""One seat of one match, played in the sandbox. The server and the kit both play through this class."""

import reprlib
from typing import Literal, NamedTuple, Self

import orjson

from cardhall.bots.messages import Answer, TurnMessage, clean_note, read_answer
from cardhall.rules import get_game

from . import limits
from .instance import Instance, Trap
from .programs import Program

Mistake = Literal["error", "illegal", "out_of_fuel"]


class FuelLimits(NamedTuple):
    allowance: int = limits.FUEL_ALLOWANCE
    bank: int = limits.FUEL_BANK


class Reply(NamedTuple):
    action: str | None
    """A legal action. None lets a chance go, or, with a mistake on a turn that is due, costs the default move."""
    note: str | None
    """What the bot printed, and then its own note."""
    fuel: int
    mistake: Mistake | None = None
    detail: str = ""
    """The traceback, or a sentence."""

    @property
    def answer(self) -> Answer:
        return Answer(self.action, self.note, self.detail if self.mistake else None)


class SandboxedSeat:
    """Its replies and their fuel depend only on the program and on the messages so far.

    After a trap the next ask starts a fresh instance, which is sent the whole log. Loading is paid for by the ask
    that needs it.
    """

    def __init__(self, program: Program, fuel: FuelLimits | None = None) -> None:
        self._program = program
        self._allowance, self.bank = fuel or FuelLimits()
        self.fuel_used = 0
        self._instance: Instance | None = None
        self._log: list[bytes] = []  # the entries of each message as JSON, without the brackets
        self._entries_sent = 0

    def ask(self, message: TurnMessage) -> Reply:
        """Never raises for the bot's own fault."""
        fuel, fresh = self._allowance + self.bank, self._instance is None
        instance = self._instance = self._instance or Instance(self._program.component)
        instance.refuel(fuel)
        text, trap, answer = self._write(message, fuel, fresh), None, Answer()
        try:
            if fresh and self._program.files is not None:
                instance.call("load", self._program.files)
            answer = read_answer(instance.call("choose", text))
        except Trap as stopped:
            trap = stopped.with_traceback(None)
        spent = fuel - instance.fuel
        self.fuel_used += spent
        self.bank -= max(0, spent - self._allowance)
        note = _join(instance.take_printed(), answer.note)
        if trap is None:
            return _judge(answer, message, note, spent)
        self.close()
        if trap.out_of_fuel:
            return Reply(None, note, spent, "out_of_fuel", f"{trap} It had {fuel:,} for this turn, its bank included.")
        return Reply(None, note, spent, "error", str(trap))

    def close(self) -> None:
        if self._instance:
            self._instance.close()
            self._instance = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, message: TurnMessage, fuel: int, fresh: bool) -> bytes:
        """The fields go in one order, and any wall time is replaced, since each byte costs fuel."""
        entries = orjson.dumps(message["log"])[1:-1]
        if entries:
            self._log.append(entries)
        sent_before, self._entries_sent = self._entries_sent, self._entries_sent + len(message["log"])
        log = b"[%b]" % (b",".join(self._log) if fresh else entries)
        is_python = self._program.files is not None
        line = orjson.dumps(
            {
                "match": message["match"],
                "game": message["game"],
                "options": dict(sorted(message["options"].items())),
                "seat": message["seat"],
                "number": message["number"],
                "view": message["view"],
                "legal": message["legal"],
                "due": message["due"],
                "log": [] if is_python else orjson.Fragment(log),
                "seed": message["seed"],
                "params": message["params"],
                "time_left_ms": fuel * 1000 // limits.FUEL_PER_SECOND,
            }
        )
        if not is_python:
            return line
        return b"%d %d %d\n%b\n%b" % (self.fuel_used, fuel, 0 if fresh else sent_before, line, log)


def _join(printed: str, note: str | None) -> str | None:
    if not printed:
        return note
    return clean_note("\n".join(filter(None, [printed.rstrip("\n"), note])))


def _judge(answer: Answer, message: TurnMessage, note: str | None, fuel: int) -> Reply:
    action, legal = answer.action, message["legal"]
    if answer.error is not None:
        detail = answer.error[-limits.TRACEBACK_CHARS :].encode(errors="replace").decode().replace("\0", "?")
        return Reply(None, note, fuel, "error", detail)
    if action is not None and action not in legal:
        action = get_game(message["game"]).canonical(action)
    if action in legal or (action is None and not message["due"]):
        return Reply(action, note, fuel)
    said = f"It answered {reprlib.repr(answer.action)}, and the legal actions were: {', '.join(legal)}."
    return Reply(None, note, fuel, "illegal", said[: limits.TRACEBACK_CHARS])
