"""Bots for the sandbox's tests, and a match to play them in."""

import io
import textwrap
import zipfile
from pathlib import Path
from typing import NamedTuple

from wasmtime import wat2wasm

from cardhall.bots import house_bots
from cardhall.bots.asking import ask
from cardhall.bots.match import BotMatch
from cardhall.rules import get_game
from cardhall.sandbox import SandboxedSeat, load_program, read_files

SEED = bytes(range(32))
STARTER = (Path(__file__).parents[2] / "cardhall/bots/starter.py").read_text()


def house_code(name):
    """A bot's file that plays as a house bot does."""
    return (
        "from cardhall.bots import house_bots\n"
        f"def choose(turn):\n    return house_bots(turn.game)['house:{name}'].choose(turn)\n"
    )


def doing(body, before=""):
    """A bot's file that runs `body` on each turn, and then plays its first legal action."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"{textwrap.dedent(before)}\ndef choose(turn):\n{body}\n    return turn.legal[0]\n"


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def component(body="", answer="draw", imports="", export="choose", memories="(memory 1)", length=None):
    """A component that runs `body`, which is WebAssembly text, and then always gives the same answer."""
    return bytes(
        wat2wasm(f"""(component {imports}
          (core module $m {memories} (export "memory" (memory 0))
            (data (i32.const 16) "{answer}")
            (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
            (func $choose (export "choose") (param i32 i32) (result i32) {body}
              (i32.store (i32.const 0) (i32.const 16))
              (i32.store (i32.const 4) (i32.const {len(answer) if length is None else length}))
              (i32.const 0)))
          (core instance $i (instantiate $m))
          (func (export "{export}") (param "turn" string) (result string)
            (canon lift (core func $i "choose") (memory (core memory $i "memory"))
              (realloc (core func $i "realloc")))))""")
    )


def python_program(code, **files):
    return load_program(read_files({"bot.py": code, **files}))


class Reply(NamedTuple):
    """A decision, with no action after a mistake, and the fuel that it took."""

    action: str | None
    note: str | None
    fuel: int
    mistake: str | None = None
    detail: str = ""


def reply_to(turn, sandboxed):
    before = sandboxed.fuel_used
    action, note, mistake = ask(sandboxed, turn)
    fuel = sandboxed.fuel_used - before
    return Reply(None, note, fuel, mistake.kind, mistake.detail) if mistake else Reply(action, note, fuel)


def play(program, game="uno-flip", moves=40, fuel=None):
    """The bot has seat 0, against house:eager. Gives its replies and the match's log."""
    rules, replies = get_game(game), []
    table = BotMatch(rules, 2, SEED, {**rules.rated_options, "max_moves": moves}, "test")
    with SandboxedSeat(program, fuel) as sandboxed:
        while (seat := table.next_to_ask()) is not None:
            turn = table.turn(seat)
            if seat == 0:
                replies.append(reply_to(turn, sandboxed))
            action = house_bots(game)["house:eager"].choose(turn) if seat else replies[-1].action
            if action or turn.due:
                table.move(seat, action or table.referee.game.default_action(seat))
    return replies, table.entries


def first_reply(program, fuel=None):
    table = BotMatch(get_game("uno-flip"), 2, SEED, {}, "test")
    with SandboxedSeat(program, fuel) as sandboxed:
        return reply_to(table.turn(table.referee.to_act[0]), sandboxed)
