"""One seat of one match, played in the sandbox. The server and the kit both play through this class."""

from bisect import bisect_right
from operator import itemgetter
from typing import NamedTuple

import orjson

from cardhall.bots import Turn
from cardhall.bots.answers import Answer, Mistake, clean_note
from cardhall.bots.fuel import FuelUse
from cardhall.bots.messages import message_of, read_answer
from cardhall.bots.runners import Runner

from . import limits
from .instance import Trap
from .programs import Instance, Program

_LARGE_SOURCE_BYTES = 512 * 1024


class FuelLimits(NamedTuple):
    allowance: int = limits.FUEL_ALLOWANCE
    bank: int = limits.FUEL_BANK

    @classmethod
    def scaled_to(cls, allowance: int) -> "FuelLimits":
        """For an event with an allowance of its own. The bank shrinks in proportion."""
        return cls(allowance, limits.FUEL_BANK * allowance // limits.FUEL_ALLOWANCE)


class SandboxedSeat(Runner):
    """Its answers and their fuel depend only on the program and on the turns so far.

    After a trap the next ask starts a fresh instance, which is sent the whole log. Loading is paid for by the ask
    that needs it.
    """

    def __init__(self, program: Program, fuel: FuelLimits | None = None) -> None:
        self._program = program
        self._allowance, self.bank = fuel or FuelLimits()
        self.fuel_used = 0
        self.fuel_by_turn: list[int] = []
        self.asked_at: list[int] = []
        """The seq at each of its turns."""
        self._instance: Instance | None = None
        self._log: list[bytes] = []  # the entries of each message as JSON, without the brackets

    @property
    def asked_seq(self) -> int:
        return self.asked_at[-1] if self.asked_at else 0

    @property
    def fuel_so_far(self) -> FuelUse:
        return FuelUse(self._allowance, len(self.fuel_by_turn), self.fuel_used, max(self.fuel_by_turn, default=0))

    def ask(self, turn: Turn) -> Answer:
        """`turn.log` need hold only the entries after `asked_seq`. What the bot printed comes first in the note.

        Raises SandboxUnavailable for a fault of ours, and the seat can't be asked again after that.
        """
        fuel, fresh, trapped = self._allowance + self.bank, self._instance is None, False
        instance = self._instance = self._instance or self._program.start((turn._seed or b"").hex())
        try:
            action, note, mistake = read_answer(instance.answer(self._write(turn, fuel, fresh), fuel))
        except Trap as trap:
            action, note, mistake, trapped = None, None, _mistake_of(trap, fuel), True
        spent = fuel - instance.meter.store.get_fuel()
        self.fuel_used += spent
        self.fuel_by_turn.append(spent)
        self.bank -= max(0, spent - self._allowance)
        note = _join(instance.meter.take_printed(), note)
        if mistake and fresh and (trapped or "MemoryError" in mistake.detail):
            mistake = mistake._replace(detail=mistake.detail + _advice_on_size(self._program))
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

    def _write(self, turn: Turn, fuel: int, fresh: bool) -> bytes:
        """The fields go in one order, and any wall time is replaced, since each byte costs fuel."""
        sent_before = self.asked_seq
        unsent = turn.log[bisect_right(turn.log, sent_before, key=itemgetter("seq")) :]
        self.asked_at.append(unsent[-1]["seq"] if unsent else sent_before)
        entries = orjson.dumps([{**entry, "at": None} for entry in unsent])[1:-1]
        if entries:
            self._log.append(entries)
        log = b"[%b]" % (b",".join(self._log) if fresh else entries)
        message = message_of(turn, sent=len(turn.log))
        message["options"] = dict(sorted(turn.options.items()))
        message["time_left_ms"] = fuel * 1000 // limits.FUEL_PER_SECOND
        if not self._program.is_python:
            return orjson.dumps({**message, "log": orjson.Fragment(log)})
        return b"%d %d %d\n%b\n%b" % (self.fuel_used, fuel, 0 if fresh else sent_before, orjson.dumps(message), log)


def _join(printed: str, note: str | None) -> str | None:
    if not printed:
        return note
    return clean_note("\n".join(filter(None, [printed.rstrip("\n"), note])))


def _mistake_of(trap: Trap, fuel: int) -> Mistake:
    if trap.out_of_fuel:
        return Mistake("out_of_fuel", trap.summary, f"{trap} It had {fuel:,} for this turn, its bank included.")
    return Mistake("error", trap.summary, str(trap))


def _advice_on_size(program: Program) -> str:
    for path, content in program.files.items():
        if program.is_python and path.endswith(".py") and len(content) > _LARGE_SOURCE_BYTES:
            return (
                f"\n{path} has {len(content) / limits.MB:.1f} MB, and compiling Python takes far more memory and fuel "
                "than reading data does. Put weights and tables in a data file beside bot.py, and upload the folder."
            )
    return ""
