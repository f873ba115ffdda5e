import pytest

from cardhall.sandbox import BadUpload, FuelLimits, SandboxUnavailable, check, limits, load_program, read_upload
from tests.support.sandbox import component, first_reply, play

pytestmark = pytest.mark.slow
LITTLE = FuelLimits(10**6, 10**7)


def program(**parts):
    return load_program(read_upload("bot.wasm", component(**parts)))


def test_an_answer_is_read_as_people_type_it():
    reply = first_reply(program(answer=r"{\22action\22: \22 DRAW\22, \22note\22: \22why\22}", length=34))
    assert (reply.action, reply.note, reply.mistake) == ("draw", "why", None)


def test_an_empty_answer_on_a_turn_that_is_due_is_a_mistake():
    assert first_reply(program(answer="")).mistake == "illegal"


def test_a_loop_empties_the_bank_and_then_has_only_the_allowance():
    replies, _ = play(program(body="(loop $again (br $again))"), moves=10, fuel=LITTLE)
    assert {reply.mistake for reply in replies} == {"out_of_fuel"}
    assert [reply.fuel for reply in replies[:3]] == [11 * 10**6, 10**6, 10**6]


def test_a_long_loop_that_ends_in_a_trap_loses_the_bank():
    count = "(local.tee 0 (i32.add (local.get 0) (i32.const 1)))"
    body = f"(loop $again (br_if $again (i32.lt_u {count} (i32.const 100000)))) unreachable"
    replies, _ = play(program(body=body), moves=10, fuel=LITTLE)
    assert [(reply.mistake, reply.fuel) for reply in replies[:2]] == [("error", 11 * 10**6), ("error", 10**6)]


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"body": "(drop (call $choose (i32.const 0) (i32.const 0)))"}, "call stack exhausted"),
        ({"body": "(if (i32.lt_s (memory.grow (i32.const 2048)) (i32.const 0)) (then unreachable))"}, "unreachable"),
        ({"memories": "(memory 2049)"}, "memory"),
        ({"memories": "(memory 1) (memory 1)"}, "memory count"),
        ({"memories": "(memory 2)", "length": 70_000}, "longer than"),
        ({"answer": r"\ff", "length": 1}, "utf-8"),
    ],
)
def test_a_crash_is_the_bots_own_error(parts, said):
    reply = first_reply(program(**parts))
    assert reply.mistake == "error"
    assert said in reply.detail


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"export": "pick"}, "`choose` is missing"),
        ({"imports": '(import "print" (func (param "n" u32)))'}, "`print` is missing, or doesn't have the type"),
        ({"imports": '(import "print" (instance))'}, "`print` is missing, or doesn't have the type"),
        ({"imports": '(import "wasi:cli/exit@0.2.0" (instance))'}, "imports 'wasi:cli/exit@0.2.0'.*wasm32-wasip1"),
        ({"body": "(i64.add)"}, "not valid"),
        ({"imports": r'(core module (func (export "a\00")) (func (export "a\00")))'}, r"not valid.*a\\x00"),
    ],
)
def test_a_component_of_another_world_is_refused(parts, said):
    with pytest.raises(BadUpload, match=said):
        program(**parts)


def test_the_check_lists_no_game_for_a_bot_that_only_says_one_thing():
    checked = check(program(answer="dance"))
    assert checked.games == []
    assert "It answered 'dance'" in checked.problem


def test_a_compiled_file_that_does_not_load_is_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path))
    program()
    (compiled,) = tmp_path.glob("*.cwasm")
    compiled.unlink()
    compiled.write_bytes(b"from another machine")
    assert first_reply(program()).action == "draw"


def test_a_full_cache_drops_what_was_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path))
    program(answer="one")
    (first,) = tmp_path.glob("*.cwasm")
    monkeypatch.setattr(limits, "CACHE_BYTES", first.stat().st_size * 3 // 2)
    program(answer="two")
    assert len(list(tmp_path.glob("*.cwasm"))) == 1
    assert not first.exists()


def test_a_cache_that_cannot_be_written_is_not_the_bots_fault(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CARDHALL_CACHE", str(tmp_path / "file"))
    with pytest.raises(SandboxUnavailable, match="CARDHALL_CACHE"):
        program()
