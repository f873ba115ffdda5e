"""A server of the last release was stopped in the middle of play, on the database that the suite runs on.

The two files hold the same rows. Ada hosts yan and Bob hosts rex, each with two uploads. Ada went back to her first.
"""

import lzma

import psycopg
import pytest

from cardhall.verify import verify
from tests.support.clients import Api
from tests.support.releases import FOLDER, key_of, unpack
from tests.support.servers import Server, backing_services, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture
def upgraded(tmp_path):
    with backing_services(tmp_path) as settings:
        if url := settings.get("DATABASE_URL"):
            with psycopg.connect(url) as db:
                db.execute(lzma.decompress((FOLDER / "mid-play/1.1.0.postgresql.sql.xz").read_bytes()))
        else:
            unpack(FOLDER / "mid-play/1.1.0.sqlite3.xz", tmp_path / "data")
        with Server(tmp_path, settings) as server:
            yield server


def test_uploads_a_running_match_and_a_half_played_tournament_go_on_after_an_upgrade(upgraded):
    ada, bob = (Api(upgraded.url, name, key_of(name)) for name in ("ada", "bob"))
    for owner, bot, number in ((ada, "yan", 1), (bob, "rex", 2)):
        assert [each["number"] for each in owner.all(f"/bots/{bot}/versions") if each["in_use"]] == [number]

    (match,) = ada.all("/matches", status="active", player="ada")
    assert ada.play_out(ada.match(match))["status"] == "finished"

    ids = {each["name"]: each["id"] for each in ada.all("/tournaments")}
    ada.ok("POST", f"/tournaments/{ids['Still open']}/start")
    wait_for(lambda: len(ada.all("/tournaments", status="finished")) == 2, what="both tournaments")
    for name, each_played in (("Half played", 40), ("Still open", 4)):
        rows = ada.all(f"/tournaments/{ids[name]}/standings")
        assert {(row["player"], row["version_number"], row["played"], row["absences"]) for row in rows} == {
            ("yan", 1, each_played, 0),
            ("rex", 2, each_played, 0),
            ("house:eager", None, each_played, 0),
        }
    matches = ada.all("/matches", tournament=ids["Half played"])
    assert len(matches) == 60
    assert all(verify(ada.ok("GET", f"/matches/{each['id']}/export")).over for each in matches)
    assert "All is in order" in upgraded.manage("audit")
    assert "traceback" not in upgraded.output.lower()
