"""An ordinary program as a hosted bot, and the fuel that its author is shown."""

import pytest

from cardhall.local import reproducing
from cardhall.rules import GAMES
from cardhall.sandbox import WASMTIME_VERSION, FuelLimits
from hosting.models import Runner
from hosting.play import live_seats
from tests.support.sandbox import first_legal_program, zipped

pytestmark = pytest.mark.slow


@pytest.fixture
def packed(tmp_path):
    (tmp_path / "zed.zip").write_bytes(zipped({"zed/bot.wasm": first_legal_program(), "zed/book.txt": "openings"}))
    return tmp_path / "zed.zip"


@pytest.fixture
def version(ada, tasks, packed):
    ada.new_bot("zed")
    ada.post("/bots/zed/versions", files={"file": (packed.name, packed.read_bytes())})
    tasks.run()
    return ada.ok("GET", "/bots/zed/versions/1")


def test_its_check_needs_no_runner_and_tells_its_fuel(ada, version, visit):
    assert (version["games"], version["problem"], Runner.objects.exists()) == (list(GAMES), None, False)
    assert (
        0 < version["fuel"]["mean"] <= version["fuel"]["most"] < version["fuel"]["allowance"] == FuelLimits().allowance
    )
    assert "million fuel on average" in visit(ada).get("/bots/zed/versions").text


def test_it_is_rebuilt_after_its_worker_dies_and_is_reproduced_to_the_unit_of_fuel(ada, tasks, version, packed, visit):
    match = ada.new_match("zed", "me", seed="01" * 32, options={"max_moves": 20})
    while (match := tasks.run() or ada.match(match))["status"] == "active":
        ada.move(match)
        live_seats._kept.clear()
    notes = [note["note"] for note in ada.all(f"/matches/{match['id']}/notes")]
    assert len(notes) > 5
    assert notes == list("ABCDEFGHIJKLMNOPQRSTUVWXYZ")[: len(notes)]

    export = ada.ok("GET", f"/matches/{match['id']}/export")
    hosted, (seat,) = export["seats"][0]["hosted"], reproducing.code_hashes(export)
    assert (hosted["runner"], hosted["wasmtime"], len(hosted["move_fuel"])) == (None, WASMTIME_VERSION, len(notes))
    assert sum(hosted["move_fuel"]) == pytest.approx(hosted["fuel"] / 1000, abs=len(notes))
    same = f"the same {len(notes)} moves, and the same {hosted['fuel']:,} fuel"
    assert reproducing.reproduce(export, seat, str(packed), None) == (True, same)
    hosted.update(fuel=1, wasmtime="50.0.0")
    assert "played with wasmtime 50.0.0" in reproducing.reproduce(export, seat, str(packed), None)[1]
    shown = {"allowance": FuelLimits().allowance, "thousands": hosted["move_fuel"]}
    assert visit().get(f"/matches/{match['id']}").context["fuel"] == [shown, None]
