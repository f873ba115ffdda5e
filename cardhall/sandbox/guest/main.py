"""The runner's exports. Importing this module, which happens once as the runner is built, sets the guest up."""

import gc
import importlib
import json
import marshal
import traceback
import warnings
from base64 import b64decode, b64encode
from collections.abc import Mapping
from pathlib import Path
from types import CodeType
from typing import Any

import wit_world  # type: ignore[import-not-found]  # made from runner.wit by the build

from cardhall.bots.answers import Answer, Mistake, raised
from cardhall.bots.messages import write_answer
from cardhall.bots.runners import LoadError, python_file
from cardhall.bots.turn import MAX_NOTE_LENGTH, Choose, Turn, TurnBuilder

from . import files, modules, system
from .clock import Clock
from .streams import Output

modules.import_all()
_clock = Clock(wit_world.fuel_left)
_output = Output(wit_world.print, MAX_NOTE_LENGTH)
_decode = json.JSONDecoder().raw_decode
_BOT_FILE = Path(files.ROOT, "bot.py")
_OUR_FILES = (__file__.rpartition("/")[0], "<frozen importlib", importlib.__file__, python_file.__file__)


class _Seat:
    def __init__(self) -> None:
        self._seat = TurnBuilder()
        self._log: list[Mapping[str, Any]] = []
        self._unread: list[str] = []
        self._fields: dict[str, Any] = {}
        self._choose: Choose | None = None
        self._load_error: str | None = None
        self.compiled: CodeType | None = None

    def answer(self, text: str) -> str:
        numbers, _, rest = text.partition("\n")  # which takes half the fuel of `split`
        message, _, log = rest.partition("\n")
        used, left, logged = numbers.split()
        _clock.start_turn(int(used), int(left))
        fields = self._read(message)
        self._unread.append(log)
        self._seat.match, self._seat.params = fields["match"], fields["params"]
        self._seat.asked_at = int(logged)  # the host counts the entries, so that we needn't parse them
        turn = self._seat.turn(fields, self._read_log, 0)
        if self._choose is None and self._load_error is None:
            self._load(fields["seed"])
        try:
            return self._ask(turn)
        finally:
            _output.end_turn()

    def _read(self, message: str) -> Any:
        """Parsing is most of a quick bot's fuel. What comes before the seat never changes, so it is parsed once."""
        self._fields.update(_decode('{"seat":' + message.partition('},"seat":')[2] if self._fields else message)[0])
        return self._fields

    def _read_log(self) -> list[Mapping[str, Any]]:
        """Parsed on demand: most quick bots never look, and it would be much of their cost."""
        for text in self._unread:
            self._log.extend(_decode(text)[0])
        self._unread.clear()
        return self._log

    def _load(self, seed: str) -> None:
        system.start(seed)
        try:
            self._choose = python_file.load_choose(_BOT_FILE, self.compiled)
        except LoadError as error:
            cause = error.__context__
            self._load_error = f"bot.py could not be loaded.\n{_traceback(cause)}" if cause else str(error)

    def _ask(self, turn: Turn) -> str:
        if self._choose is None:
            return write_answer(Answer(mistake=Mistake("error", "it could not be loaded", self._load_error or "")))
        try:
            action: object = self._choose(turn)
        except BaseException as problem:
            return write_answer(Answer(None, turn._note, raised(problem, _traceback(problem))))
        if type(action) is str and turn._note is None and action in turn.legal:
            return action
        if action is None or isinstance(action, str):
            return write_answer(Answer(action and action[:200], turn._note))
        detail = f"choose returned a {type(action).__name__}, not a string."
        return write_answer(Answer(None, turn._note, Mistake("error", "an illegal answer", detail)))


def _traceback(problem: BaseException) -> str:
    """As Python prints it, but with none of the runner's own frames."""
    modules.explain(problem)
    report = traceback.TracebackException.from_exception(problem, limit=-40)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(_OUR_FILES)]
    return "".join(report.format()).rstrip()[-4000:]


_seat = _Seat()


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def load(self, packed: str) -> str:
        files.mount(packed)
        return ""

    def compile(self, source: str) -> str:
        warnings.simplefilter("error")
        try:
            code = compile(b64decode(source), str(_BOT_FILE), "exec", dont_inherit=True)
            return b64encode(marshal.dumps(code)).decode()
        except Exception:
            return ""

    def load_compiled(self, bytecode: str) -> str:
        _seat.compiled = marshal.loads(b64decode(bytecode))
        return ""

    def choose(self, turn: str) -> str:
        return _seat.answer(turn)


system.install(_clock, _output)
# Frozen objects are never walked by the collector, which would copy every page of them into each instance.
gc.collect()
gc.freeze()
