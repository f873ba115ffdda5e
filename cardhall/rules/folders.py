"""Where a game keeps its files for the site: `static/` and `templates/`, beside the module of its class."""

import sys
from pathlib import Path

from .game import Game
from .registry import GAMES


def folders_of(game: type[Game], kind: str) -> dict[str, Path]:
    """The folders of one kind by package name: the game's own first, then those of its base classes."""
    found = {}
    for base in game.__mro__:
        module = sys.modules[base.__module__]
        if issubclass(base, Game) and module.__package__ and module.__file__:
            found[module.__package__] = Path(module.__file__).with_name(kind)
    return {package: folder for package, folder in found.items() if folder.is_dir()}


def all_folders(kind: str) -> dict[str, Path]:
    return {package: folder for game in GAMES.values() for package, folder in folders_of(game, kind).items()}
