"""Starting a bot with the runner for its kind, and telling its author about its mistakes."""

import json
from collections.abc import Callable
from typing import NamedTuple

from cardhall.bots import Choose, Turn, house_bots
from cardhall.bots.answers import Mistake
from cardhall.bots.asking import Decision, ask
from cardhall.bots.runners import FunctionRunner, Runner
from cardhall.bots.runners.processes import RunSettings
from cardhall.bots.runners.program import ProgramRunner
from cardhall.bots.runners.python_process import PythonProcessRunner
from cardhall.bots.turn import Params
from cardhall.rules import GAMES

from .specs import BotSpec, read_spec


class Report(NamedTuple):
    bot: str
    mistake: Mistake
    text: str
    seat: int


OnMistake = Callable[[Report], None]


def report(bot: str, turn: Turn, mistake: Mistake, played: str | None) -> Report:
    move = f", move {turn.log[-1]['seq']}" if turn.log else ""
    text = (
        f"{bot} made a mistake in match {turn.match}{move} ({turn.game}, seat {turn.seat}, turn {turn.number}):\n"
        f"{mistake.detail}\n"
        f"  legal: {json.dumps(turn.legal)}\n"
        f"  view: {json.dumps(turn.view, default=repr, skipkeys=True)}\n"
        f"  played instead: {played or 'nothing, as the turn was not due'}"
    )
    return Report(bot, mistake, text, turn.seat)


class Bot:
    """A runner, with the name and parameters that it plays under. A plain `choose` function runs in this process."""

    def __init__(self, name: str, runner: Runner | Choose, params: Params | None = None) -> None:
        self.name, self.params = name, params or {}
        self.runner = runner if isinstance(runner, Runner) else FunctionRunner(runner)

    def ask(self, turn: Turn, on_mistake: OnMistake) -> Decision:
        decision = ask(self.runner, turn)
        if decision.mistake:
            on_mistake(report(self.name, turn, decision.mistake, decision.action))
        return decision

    def close(self) -> None:
        self.runner.close()


def load_bot(typed: str | BotSpec, settings: RunSettings | None = None, name: str | None = None) -> Bot:
    """Each call starts a new copy, so a file can play against itself. Close it afterwards. Raises LoadError."""
    spec = read_spec(typed) if isinstance(typed, str) else typed
    runner = _runner(spec, settings or RunSettings())
    try:
        runner.start()
    except BaseException:
        runner.close()
        raise
    return Bot(name or spec.name, runner, spec.params)


def house_choose(name: str) -> Choose:
    """A house bot for whichever game it is asked about."""
    by_game = {slug: bots[name].choose for slug in GAMES if name in (bots := house_bots(slug))}
    return lambda turn: by_game[turn.game](turn)


def _runner(spec: BotSpec, settings: RunSettings) -> Runner:
    if spec.kind == "house":
        return FunctionRunner(house_choose(spec.target))
    if spec.kind == "program":
        return ProgramRunner(spec.target, settings)
    if spec.kind == "wasm" or settings.sandbox:
        from cardhall.sandbox import FuelLimits  # wasmtime is slow to load, and most runs don't need it

        from .sandboxed import SandboxRunner

        fuel = FuelLimits.scaled_to(settings.fuel) if settings.fuel else FuelLimits()
        return SandboxRunner(spec.target, fuel, settings.told_match)
    return PythonProcessRunner(spec.file, settings)
