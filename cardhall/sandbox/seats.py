"""One seat of one match, played in the sandbox. The server and the kit both play through this class."""

from bisect import bisect_right
from operator import itemgetter
from typing import NamedTuple, Self

import orjson

from cardhall.bots import Turn
from cardhall.bots.answers import Answer, Mistake, clean_note
from cardhall.bots.messages import read_answer
from cardhall.bots.runners import Runner

from . import limits
from .instance import Instance, Trap
from .programs import Program


class FuelLimits(NamedTuple):
    allowance: int = limits.FUEL_ALLOWANCE
    bank: int = limits.FUEL_BANK


class SandboxedSeat(Runner):
    """Its answers and their fuel depend only on the program and on the turns so far.

    After a trap the next ask starts a fresh instance, which is sent the whole log. Loading is paid for by the ask
    that needs it.
    """

    def __init__(self, program: Program, fuel: FuelLimits | None = None) -> None:
        self._program = program
        self._allowance, self.bank = fuel or FuelLimits()
        self.fuel_used = 0
        self.asked_at: list[int] = []
        """The seq at each of its turns."""
        self._instance: Instance | None = None
        self._log: list[bytes] = []  # the entries of each message as JSON, without the brackets

    @property
    def asked_seq(self) -> int:
        return self.asked_at[-1] if self.asked_at else 0

    def ask(self, turn: Turn) -> Answer:
        """`turn.log` need hold only the entries after `asked_seq`. What the bot printed comes first in the note."""
        fuel, fresh = self._allowance + self.bank, self._instance is None
        instance = self._instance = self._instance or Instance(self._program.component)
        instance.refuel(fuel)
        text, trapped = self._write(turn, fuel, fresh), False
        try:
            if fresh and self._program.files is not None:
                instance.call("load", self._program.files)
            action, note, mistake = read_answer(instance.call("choose", text))
        except Trap as trap:
            action, note, mistake, trapped = None, None, _mistake_of(trap, fuel), True
        spent = fuel - instance.fuel
        self.fuel_used += spent
        self.bank -= max(0, spent - self._allowance)
        note = _join(instance.take_printed(), note)
        if trapped:
            self.close()
        if mistake:
            detail = clean_note(mistake.detail[-limits.TRACEBACK_CHARS :], limits.TRACEBACK_CHARS)
            mistake = mistake._replace(detail=detail or "")
        return Answer(action, note, mistake)

    def close(self) -> None:
        if self._instance:
            self._instance.close()
            self._instance = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _write(self, turn: Turn, fuel: int, fresh: bool) -> bytes:
        """The fields go in one order, and any wall time is replaced, since each byte costs fuel."""
        sent_before = self.asked_seq
        unsent = turn.log[bisect_right(turn.log, sent_before, key=itemgetter("seq")) :]
        self.asked_at.append(unsent[-1]["seq"] if unsent else sent_before)
        entries = orjson.dumps([{**entry, "at": None} for entry in unsent])[1:-1]
        if entries:
            self._log.append(entries)
        log = b"[%b]" % (b",".join(self._log) if fresh else entries)
        is_python = self._program.files is not None
        line = orjson.dumps(
            {
                "match": turn.match,
                "game": turn.game,
                "options": dict(sorted(turn.options.items())),
                "seat": turn.seat,
                "number": turn.number,
                "view": turn.view,
                "legal": turn.legal,
                "due": turn.due,
                "log": [] if is_python else orjson.Fragment(log),
                "seed": (turn._seed or b"").hex(),
                "params": turn.params,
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


def _mistake_of(trap: Trap, fuel: int) -> Mistake:
    if trap.out_of_fuel:
        return Mistake("out_of_fuel", "out of fuel", f"{trap} It had {fuel:,} for this turn, its bank included.")
    return Mistake("error", "a crash", str(trap))
