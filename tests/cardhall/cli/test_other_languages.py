import json

import pytest

from tests.support.sandbox import first_legal_program


def test_a_starter_is_a_folder_that_is_never_overwritten_and_says_how_to_build_it(cardhall, tmp_path):
    assert "GOOS=wasip1" in cardhall("new", "zed", "--language", "Go").out
    (tmp_path / "zed/bot.go").write_text("mine")
    assert "there already" in cardhall("new", "zed", "--language", "c", status=1).err
    assert [file.read_text() for file in (tmp_path / "zed").iterdir()] == ["mine"]
    for command in (["arena", "zed"], ["arena", "zed/bot.go"], ["upload", "zed"], ["upload", "zed/bot.go"]):
        assert "Build it with `GOOS=wasip1" in cardhall(*command, status=1).err


@pytest.mark.slow
def test_the_arena_shows_a_programs_fuel_and_its_match_is_reproduced(cardhall, tmp_path):
    (tmp_path / "zed").mkdir()
    (tmp_path / "zed/bot.wasm").write_bytes(first_legal_program())
    arena = ["arena", "zed", "-n", 2, "-j", 1, "--option", "max_moves=30", "--seed", 1]
    zed, eager = json.loads(cardhall(*arena, "--json", "--save", "saved").out)["bots"]
    assert (zed["mistakes"], eager["fuel"]) == (0, None)
    assert 600_000 < zed["fuel"]["mean"] < zed["fuel"]["most"] < zed["fuel"]["allowance"] == 500_000_000
    table = cardhall(*arena).out
    assert f" {zed['fuel']['most'] / 1e6:.1f}\n" in table
    assert "Each turn is allowed 500." in table
    assert "and the same" in cardhall("reproduce", "saved/match-00001.json", "zed/bot.wasm").out
