"""Asking a bot again about a match that it has played: "why did I lose?"."""

import json
import os
import pdb
import random
import sys
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from cardhall.bots import Choose, Turn
from cardhall.bots.answers import Answer
from cardhall.bots.asking import Decision
from cardhall.bots.messages import MessageReader, message_of, write_message
from cardhall.bots.runners import FunctionRunner
from cardhall.bots.runners.processes import RunSettings
from cardhall.bots.runners.python_file import load_choose
from cardhall.errors import KitError
from cardhall.exports import PastTurn, hosted_fields, turns_of_verified
from cardhall.local.loading import Bot, OnMistake, load_bot
from cardhall.local.specs import BotSpec, read_spec
from cardhall.online.bot_session import seed_for_match
from cardhall.terminal.position import table
from cardhall.wording import names_at

from .logins import Logins, ServerOption
from .options import JsonOption, SandboxOption
from .output import say, show_json, show_lines, show_table, warn
from .records import check_move, exports_in, is_named, list_seats, read_seat, use_each, was_dealt


def rerun(
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A file, a folder, cmd:PROGRAM or house:NAME.")],
    file: Annotated[Path, typer.Argument(metavar="PATH", help="An export, a folder of them, or - for standard input.")],
    seat: Annotated[
        str | None, typer.Option("--seat", "-s", metavar="SEAT", help="Its number or player; by default, who moved.")
    ] = None,
    move: Annotated[
        int | None, typer.Option("--move", "-m", metavar="N", help="Without it, list every move that would change.")
    ] = None,
    debug: Annotated[bool, typer.Option("--debug", help="Stop in pdb as `choose` begins that move.")] = False,
    sandbox: SandboxOption = False,
    server: ServerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Ask a bot again about a saved match or a folder of them, with the notes, log and randomness that it had."""
    spec = read_spec(bot)
    if debug and (move is None or spec.kind != "python" or sandbox):
        raise KitError("--debug needs --move, and a Python bot outside the sandbox.")
    if move is not None and file.is_dir():
        raise KitError("--move needs one file, and not a folder.")
    answers: list[dict[str, Any]] = []

    def ask_again(saved: Path, match: dict[str, Any]) -> None:
        if not was_dealt(match):
            if file.is_dir():
                return
            raise KitError("The match was never dealt, so it has no moves.")
        if move is not None:
            check_move(match, move, least=1)
        own = _default_seat(match, spec, move) if seat is None else read_seat(match, seat)
        turns = list(turns_of_verified(match, range(own, own + 1), _remote_seed(match, own, server)))
        wanted = None if move is None else _turn_at(turns, own, move)
        with closing(_load(spec, sandbox)) as loaded:  # afresh for each match
            with _quietly():
                earlier = (past for past in turns if move is None or past.move < move)
                answers.extend({"file": str(saved)} | _compare(past, _ask(loaded, past)) for past in earlier)
            if wanted:
                changed = [answer["move"] for answer in answers if answer["action"] != answer["played"]]
                _rerun_move(match, loaded, wanted, changed, debug, as_json)

    all_well = use_each(exports_in(file), ask_again)
    if move is None and (answers or all_well):
        _show_changes(answers, as_json)
    if not all_well:
        raise typer.Exit(1)


def _default_seat(match: dict[str, Any], spec: BotSpec, move: int | None) -> int:
    if move is not None and match["log"][move]["kind"] == "move":
        return int(match["log"][move]["seat"])
    named = [seat for seat, name in enumerate(names_at(match)) if is_named(name, spec.name)]
    if len(named) != 1:
        raise KitError(f"Give --seat. {list_seats(match)}")
    return named[0]


def _remote_seed(match: dict[str, Any], seat: int, server: str | None) -> bytes | None:
    """Under `cardhall run`, `turn.rng` came from the bot's key and not from the match's seed."""
    player = names_at(match)[seat]
    if not match.get("created_at") or player.startswith("house:") or hosted_fields(match, seat) is not None:
        return None
    with suppress(KitError):
        if key := Logins(server).bot(player).get("key"):
            return seed_for_match(key, str(match.get("id")))
    warn(f"No key of {player}'s is saved here, so turn.rng is not the one that it had.")
    return None


class _InProcessRunner(FunctionRunner):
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
def _quietly() -> Iterator[None]:
    """For the turns that only rebuild a bot's memory: no prints, and no stopping at `breakpoint()`."""
    hook, sys.breakpointhook = sys.breakpointhook, lambda *_, **__: None
    try:
        with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
            yield
    finally:
        sys.breakpointhook = hook


def _load(spec: BotSpec, sandbox: bool) -> Bot:
    if spec.kind == "python" and not sandbox:
        with redirect_stdout(sys.stderr):
            return Bot(spec.name, _InProcessRunner(load_choose(spec.file)), spec.params)
    return load_bot(spec, RunSettings(sandbox=sandbox))


def _turn_at(turns: list[PastTurn], seat: int, move: int) -> PastTurn:
    place = bisect_left([past.move for past in turns], move)
    if place < len(turns) and turns[place].move == move:
        return turns[place]
    nearest = " and ".join(str(past.move) for past in turns[: place + 1][-2:])
    hint = f"The nearest moves where it was: {nearest}." if turns else "It had no turn in this match."
    raise KitError(f"Seat {seat} was not asked at move {move}. {hint}")


def _ask(bot: Bot, past: PastTurn, on_mistake: OnMistake = lambda _: None) -> Decision:
    """Parameters that are typed now take the place of those that the seat had."""
    past.turn.params |= bot.params
    return bot.ask(past.turn, on_mistake)


def _compare(past: PastTurn, now: Decision) -> dict[str, Any]:
    return {
        "move": past.move,
        "seat": past.turn.seat,
        "played": past.action,
        "action": now.action,
        "note": now.note,
        "mistake": now.mistake and now.mistake.summary,
    }


def _show_changes(answers: list[dict[str, Any]], as_json: bool) -> None:
    changes = [answer for answer in answers if answer["action"] != answer["played"] or answer["mistake"]]
    if as_json:
        return show_json({"turns": len(answers), "changes": changes})
    rows = [(one["file"], one["move"], _show(one["played"]), _show(one["action"]), _remark(one)) for one in changes]
    if rows:
        show_table(("File", "Move", "Played", "Now", "Note"), rows)
    return say(f"It answers {len(answers) - len(changes):,} of its {len(answers):,} turns as before.")


def _rerun_move(
    match: dict[str, Any], bot: Bot, past: PastTurn, changed: list[int], debug: bool, as_json: bool
) -> None:
    turn, names = past.turn, names_at(match)
    if not as_json:
        say(f"Move {past.move}, as {names[turn.seat]} (seat {turn.seat}) saw it:\n")
        show_lines(table(turn.game, turn.view, names, turn.seat))
        say(f"Legal {', '.join(turn.legal)}\n")
    if debug and isinstance(bot.runner, _InProcessRunner):
        choose = bot.runner.choose
        bot.runner.choose = lambda turn: pdb.runcall(choose, turn)
    with redirect_stdout(sys.stderr) if as_json else nullcontext():
        now = _ask(bot, past, lambda report: warn(report.text))
    if as_json:
        return show_json(_compare(past, now) | {"earlier_changes": changed})
    for label, action, note in (("Played", past.action, past.note), ("Now", now.action, now.note)):
        say("\n       # ".join([f"{label:6} {_show(action)}", *(note or "").splitlines()]))
    if changed:
        say(f"\nIt also answers {len(changed):,} of its earlier turns differently, the first at move {changed[0]}.")
    return None


def _remark(answer: dict[str, Any]) -> str:
    return (f"Mistake: {answer['mistake']}." if answer["mistake"] else answer["note"] or "")[:80]


def _show(action: str | None) -> str:
    return action or "(nothing)"
