import sqlite3
from contextlib import closing

import pytest

from tests.support.releases import RELEASES, unpack
from tests.support.servers import clean_environment, manage


def dump(database):
    with closing(sqlite3.connect(database)) as db:
        return list(db.iterdump())


@pytest.mark.slow
def test_sqlite_is_backed_up_before_a_pending_migration_and_only_then(tmp_path):
    unpack(RELEASES[0], data := tmp_path / "data")
    before, env = dump(data / "cardhall.sqlite3"), clean_environment(CARDHALL_DATA=str(data))

    said = manage(env, "bootstrap", "--migrate", "--no-league")

    (backup,) = data.glob("*before-migration*")
    assert str(backup) in said
    assert dump(backup) == before != dump(data / "cardhall.sqlite3")
    assert backup.stat().st_mode & 0o777 == 0o600
    assert "backup" not in manage(env, "migrate")
