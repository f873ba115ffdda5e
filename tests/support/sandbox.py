"""Bots for the sandbox's tests, and a match to play them in."""

import io
import textwrap
import zipfile
from pathlib import Path

from wasmtime import wat2wasm

from cardhall.bots import house_bots
from cardhall.bots.messages import message_at
from cardhall.bots.order import next_to_ask
from cardhall.bots.turn import turn_at
from cardhall.referee import Referee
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


def play(program, game="uno-flip", moves=40, fuel=None):
    """The bot has seat 0, against house:eager. Gives its replies and the match's log."""
    rules = get_game(game)
    referee, dealt = Referee.deal(rules, 2, SEED, {**rules.rated_options, "max_moves": moves})
    log, sent, passed, replies = [dealt], 0, set(), []
    with SandboxedSeat(program, fuel) as sandboxed:
        while (seat := next_to_ask(referee, SEED, (0, 1), passed)) is not None:
            if seat == 0:
                replies.append(sandboxed.ask(message_at(referee, 0, SEED, "test", log[sent:])))
                action, sent = replies[-1].action, len(log)
            else:
                action = house_bots(game)["house:eager"].choose(turn_at(referee, 1, SEED, tuple))
            if action is None and seat not in referee.to_act:
                passed.add(seat)
            else:
                log.append(referee.move(seat, action or referee.game.default_action(seat), "player"))
                passed.clear()
    return replies, log


def first_reply(program, fuel=None):
    referee, dealt = Referee.deal(get_game("uno-flip"), 2, SEED, {})
    with SandboxedSeat(program, fuel) as sandboxed:
        return sandboxed.ask(message_at(referee, referee.to_act[0], SEED, "test", [dealt]))
