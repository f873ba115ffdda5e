"""Bots for the sandbox's tests, and a match to play them in."""

import io
import textwrap
import zipfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from wasmtime import wat2wasm

from cardhall.bots import house_bots
from cardhall.bots.asking import ask
from cardhall.bots.match import BotMatch
from cardhall.bots.turn import turn_at
from cardhall.gauntlet import SHARED_DEAL
from cardhall.referee import Referee
from cardhall.rules import get_game
from cardhall.sandbox import SandboxedSeat, load_program, read_files
from cardhall.sandbox.wasi.linking import MODULE, SIGNATURES

SEED = bytes(range(32))
_BEFORE_LEGAL = int.from_bytes(b'egal":["', "little")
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


def after_the_check(body, before=""):
    """It also behaves when asked whom it plays like, since a loop in each of those questions would take seconds."""
    return doing(f"if turn.match not in ('check', {SHARED_DEAL!r}):\n    {body}", before)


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


def wasi_module(body, data=""):
    """A WASI program that runs `body`, which is WebAssembly text. `data` is at address 100.

    It can call any WASI function, `$read` to take its input, and `$write` with a descriptor, an address and a length.
    """
    imports = "\n".join(
        f'(import "{MODULE}" "{name}" (func ${name} (param {kinds.replace("i", "i32 ").replace("I", "i64 ")}) '
        f"{'' if name == 'proc_exit' else '(result i32)'}))"
        for name, kinds in SIGNATURES.items()
    )
    return bytes(
        wat2wasm(f"""(module {imports} (memory (export "memory") 16) (data (i32.const 100) "{data}")
          (func $read (i64.store (i32.const 0) (i64.const 0x80000_00001000))
            (drop (call $fd_read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8))))
          (func $write (param i32 i32 i32)
            (i32.store (i32.const 0) (local.get 1)) (i32.store (i32.const 4) (local.get 2))
            (drop (call $fd_write (local.get 0) (i32.const 0) (i32.const 1) (i32.const 8))))
          (func $start (export "_start") {body}))""")
    )


def first_legal_program():
    """It plays its first legal action. Its note is a letter that moves on with each turn that it has been asked."""
    return wasi_module(
        f"""(local $from i32) (local $to i32)
        (loop $turn (call $read) (local.set $from (i32.const 4096))
          (loop $find (local.set $from (i32.add (local.get $from) (i32.const 1)))
            (br_if $find (i64.ne (i64.load (i32.sub (local.get $from) (i32.const 8))) (i64.const {_BEFORE_LEGAL}))))
          (local.set $to (local.get $from))
          (loop $end (local.set $to (i32.add (local.get $to) (i32.const 1)))
            (br_if $end (i32.ne (i32.load8_u (local.get $to)) (i32.const 34))))
          (i32.store8 (local.get $to) (i32.const 10))
          (call $write (i32.const 1) (local.get $from)
            (i32.sub (local.get $to) (i32.sub (local.get $from) (i32.const 1))))
          (call $write (i32.const 2) (i32.const 100) (i32.const 1))
          (i32.store8 (i32.const 100) (i32.add (i32.const 65) (i32.rem_u (i32.load8_u (i32.const 100)) (i32.const 32))))
          (br $turn))""",
        "A",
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
    with closing(SandboxedSeat(program, fuel)) as sandboxed:
        while (seat := table.next_to_ask()) is not None:
            turn = table.turn(seat)
            if seat == 0:
                replies.append(reply_to(turn, sandboxed))
            action = house_bots(game)["house:eager"].choose(turn) if seat else replies[-1].action
            if action or turn.due:
                table.move(seat, action or table.referee.game.default_action(seat))
    return replies, table.entries


def plays_as(choose, game, log, moves):
    """Whether this function, outside the sandbox, makes every move that seat 0 made in a log from `play`."""
    referee, _ = Referee.deal(get_game(game), 2, SEED, {**get_game(game).rated_options, "max_moves": moves})
    for entry in log[1:]:
        if entry.seat == 0:
            told = [earlier.told_to(0) for earlier in log[: entry.seq - 1]]
            if choose(turn_at(referee, 0, SEED, told.copy)) != entry.action:
                return False
        referee.move(entry.seat, entry.action, "player")
    return True


def first_reply(program, fuel=None):
    table = BotMatch(get_game("uno-flip"), 2, SEED, {}, "test")
    with closing(SandboxedSeat(program, fuel)) as sandboxed:
        return reply_to(table.turn(table.referee.to_act[0]), sandboxed)
