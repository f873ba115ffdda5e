"""Games that other packages name as entry points."""

import pytest

from cardhall.rules import registry
from cardhall.rules.flip.game import Flip


class Snap(Flip):
    slug = "snap"


class Impostor(Flip):
    pass


class Shouting(Flip):
    slug = "SNAP!"


@pytest.fixture
def games(tmp_path, monkeypatch):
    """A new registry, beside a package that names one good game and four bad ones."""
    package = tmp_path / "more_games-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: more-games\nVersion: 1.0\n")
    named = [f"{__name__}:{name}" for name in ("Impostor", "Shouting", "pytest", "Snap")] + ["no_such_module:Game"]
    lines = [f"game{number} = {value}" for number, value in enumerate(named)]
    (package / "entry_points.txt").write_text("\n".join([f"[{registry.ENTRY_POINT_GROUP}]", *lines]))
    monkeypatch.syspath_prepend(tmp_path)
    return type(registry.GAMES)({"flip": Flip})


def test_a_broken_package_is_logged_and_the_other_games_still_load(games, caplog):
    assert dict(games) == {"flip": Flip, "snap": Snap}
    assert [type(record.exc_info[1]) for record in caplog.records] == [
        ValueError,
        ValueError,
        TypeError,
        ModuleNotFoundError,
    ]


def test_a_built_in_game_is_found_without_loading_any_package(games, caplog):
    assert "flip" in games
    assert games["flip"] is Flip
    assert not caplog.records
