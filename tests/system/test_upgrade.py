import sqlite3
from contextlib import closing
from importlib.metadata import version

import pytest
from django.apps import apps

from cardhall.verify import verify
from tests.support.clients import PASSWORD, Api
from tests.support.releases import GAMES_OF, RELEASES, key_of, unpack
from tests.support.servers import Server, clean_environment, manage, wait_for

pytestmark = pytest.mark.slow

# The columns that migrations have renamed, dropped or worked out again since each release.
_IN_BOTH = {"games_match.tournament", "tournaments_headtohead.evidence", "tournaments_ladder.revision"}
MEANT_TO_CHANGE = {
    "1.0.0": {
        *_IN_BOTH,
        "django_content_type.app_label",
        "django_content_type.model",
        "games_match.chairs",
        "games_match.handed_at",
        "tournaments_entry.record",
        "tournaments_pairing.wave",
        "tournaments_tournament.wave",
    },
    "1.1.0": {*_IN_BOTH, "players_player.hosted_version_id", "tournaments_strength.information"},
    "1.2.0": set(),
}


def drift(database):
    """What the models have and a migrated database lacks, as when a released migration has been rewritten."""
    with closing(sqlite3.connect(database)) as db:
        for model in apps.get_models():
            meta = model._meta
            (schema,) = db.execute("SELECT group_concat(sql) FROM sqlite_master WHERE tbl_name = ?", [meta.db_table])
            names = [field.column for field in meta.concrete_fields] + [
                x.name for x in (*meta.indexes, *meta.constraints)
            ]
            yield from (f"{meta.db_table}.{name}" for name in names if f'"{name}"' not in (schema[0] or ""))


def cells(database):
    """Each column's values, by their row's key."""
    with closing(sqlite3.connect(database)) as db:
        columns = db.execute(
            "SELECT tables.name, columns.name, columns.pk FROM sqlite_master tables, pragma_table_info(tables.name) "
            "columns WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%'"
        ).fetchall()
        keys = {table: column for table, column, is_key in columns if is_key}
        return {
            f"{table}.{column}": dict(db.execute(f'SELECT "{keys[table]}", "{column}" FROM "{table}"'))
            for table, column, _ in columns
        }


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_an_upgrade_keeps_every_stored_value_but_those_that_it_means_to_change(release, tmp_path):
    unpack(release, tmp_path / "data")
    before = cells(tmp_path / "data/cardhall.sqlite3")
    manage(clean_environment(CARDHALL_DATA=str(tmp_path / "data")), "migrate")
    after = cells(tmp_path / "data/cardhall.sqlite3")
    assert before["games_match.id"]
    changed = {column for column, values in before.items() if not values.items() <= after.get(column, {}).items()}
    assert changed == MEANT_TO_CHANGE[release.name.removesuffix(".sqlite3.xz")]


def test_this_release_has_left_its_database():
    assert f"{version('cardhall')}.sqlite3.xz" in [release.name for release in RELEASES]


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_database_of_a_past_release_migrates_replays_and_plays_on_years_later(release, tmp_path):
    games = GAMES_OF[release.name.removesuffix(".sqlite3.xz")]
    unpack(release, tmp_path / "data")
    with Server(tmp_path, {"CARDHALL_DATA": str(tmp_path / "data")}) as server:
        api = server.api
        assert list(drift(tmp_path / "data" / "cardhall.sqlite3")) == []
        assert "Admin password" not in server.output
        assert api.ok("GET", "/players/house:master")["kind"] == "house"
        api.ok("POST", "/keys", {"name": "ada", "password": PASSWORD})
        finished = api.all("/matches", status="finished", player="ada")
        assert {match["game"] for match in finished} == set(games)

        for name in ("ada", "zed"):
            player = Api(server.url, name, key_of(name))
            running = player.all("/matches", status="active", player=name)
            assert sorted(match["game"] for match in running) == sorted(games)
            for match in running:
                assert player.play_out(player.match(match))["status"] == "finished"
        wait_for(lambda: not api.all("/tournaments", status="running"), what="the tournament that was running")

        for match in api.all("/matches", status="finished"):
            export = api.ok("GET", f"/matches/{match['id']}/export")
            assert verify(export).over
            assert not [entry for entry in export["log"] if entry["by"] == "clock"]
        assert min(rating["matches"] for rating in api.all("/ratings", game="flip")) >= 4
        if not release.name.startswith("1.0.0"):
            ada = Api(server.url, "ada", key_of("ada"))
            assert "def choose" in ada.get("/bots/yan/versions/1/code").text
            assert ada.ok("GET", "/bots/yan/versions/1")["in_use"]
            (guest,) = ada.all("/guests")
            (table,) = ada.all("/matches", player=guest["name"])
            assert (guest["display_name"], table["private"], table["metadata"]) == ("Mo", True, {"room": 1})
            notes = [ada.all(f"/matches/{each['id']}/notes") for each in ada.all("/matches", player="zed")]
            assert [note["note"] for of_a_match in notes for note in of_a_match] == ["Nothing fits."]
        if not release.name.startswith(("1.0.0", "1.1.0")):
            oldest = ada.all("/matches", player="ada", game="uno", status="finished")[-1]
            assert ada.ok("GET", f"/matches/{oldest['id']}/review")["chances"]
            (marks,) = [each for each in api.all("/tournaments", status="finished") if each["format"] == "gauntlet"]
            assert [row["played"] for row in api.all(f"/tournaments/{marks['id']}/standings")] == [2, 2]
        assert "All is in order" in server.manage("audit")
