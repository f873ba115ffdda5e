"""`review`, and `rerun` over a folder, as an author types them."""

import json
from pathlib import Path

import pytest

from cardhall.exports import load_export

SHORT = ("-g", "uno", "-n", 2, "--seed", 1, "-o", "max_moves=24", "--save", "kept")


@pytest.fixture
def kept(cardhall):
    cardhall("arena", "house:random", "house:tactician", *SHORT)
    return sorted(Path("kept").iterdir())


def test_a_folder_is_added_up_by_kind_and_each_example_can_be_opened(cardhall, kept):
    careful, careless = json.loads(cardhall("review", "kept", "--json").out)["bots"]
    assert (careful["bot"], careless["bot"]) == ("house:tactician", "house:random")
    losses = [kind["loss"] for kind in careless["kinds"]]
    assert losses == sorted(losses, reverse=True)
    assert careless["loss"] == pytest.approx(sum(losses) / careless["decisions"], abs=1e-4)
    for kind in careless["kinds"]:
        match = load_export(kind["example"]["file"])
        assert match["seats"][match["log"][kind["example"]["move"]]["seat"]]["player"] == "house:random"
    shown = cardhall("review", "kept", kept[0], "--bot", "House:Random").out
    example = careless["kinds"][0]["example"]
    assert f"{careless['decisions']} decisions" in shown
    assert f"{example['file']} --move {example['move']}" in shown
    assert "tactician" not in shown


def test_a_bad_file_is_named_and_the_rest_are_still_reviewed(cardhall, kept):
    kept[0].write_text("{}")
    answer = cardhall("review", "kept", "--bot", "house:tactician", status=1)
    assert f"{kept[0]} does not verify" in answer.err
    assert "house:tactician made" in answer.out


def test_a_match_in_play_or_an_unknown_bot_is_refused(cardhall, kept):
    assert "Their players are house:random, house:tactician" in cardhall("review", "kept", "-b", "x", status=1).err
    running = json.loads(kept[0].read_text()) | {"status": "active"}
    assert "Only a finished or void match" in cardhall("review", "-", stdin=json.dumps(running), status=1).err


def test_rerun_asks_again_in_every_match_of_a_folder(cardhall, kept):
    same = json.loads(cardhall("rerun", "house:random", "kept", "--json").out)
    assert (same["changes"], same["turns"] > 12) == ([], True)
    other = json.loads(cardhall("rerun", "house:tactician", "kept", "--seat", "house:random", "--json").out)
    assert {change["file"] for change in other["changes"]} == set(map(str, kept))
    assert str(kept[1]) in cardhall("rerun", "house:tactician", "kept", "--seat", "house:random").out
    assert "one file" in cardhall("rerun", "house:random", "kept", "--move", 3, status=1).err
    assert f"{kept[0]}: Give --seat" in cardhall("rerun", "house:eager", "kept", status=1).err
