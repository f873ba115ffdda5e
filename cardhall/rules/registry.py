"""The games by slug: the built-in ones, then those that installed packages name as entry points."""

import logging
import re
import secrets
from collections import UserDict
from collections.abc import Iterator

from .errors import BadSetup
from .flip.game import Flip
from .game import SEED_BYTES, Game
from .uno.classic.game import ClassicUno
from .uno.flip.game import UnoFlip
from .uno.power_grab.game import UnoPowerGrab

BUILT_IN: tuple[type[Game], ...] = (UnoFlip, UnoPowerGrab, Flip, ClassicUno)
ENTRY_POINT_GROUP = "cardhall.games"

_SLUG = re.compile(r"[a-z0-9][a-z0-9-]{0,31}")
logger = logging.getLogger(__name__)


class _Registry(UserDict[str, type[Game]]):
    """Entry points are loaded on first need and not on import, because a game's package imports this module."""

    _discovered = False

    def __contains__(self, slug: object) -> bool:
        return slug in self.data or slug in self._all()

    def __getitem__(self, slug: str) -> type[Game]:
        return self.data.get(slug) or self._all()[slug]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def _all(self) -> dict[str, type[Game]]:
        if not self._discovered:
            self.data, self._discovered = _with_installed(self.data), True
        return self.data


def _with_installed(known: dict[str, type[Game]]) -> dict[str, type[Game]]:
    """A package that is broken is logged and left out, so that it can't stop the other games."""
    from importlib.metadata import entry_points  # slow to import, and a bot of a built-in game never needs it

    games = dict(known)
    for entry_point in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda each: each.name):
        try:
            game = entry_point.load()
            if not (isinstance(game, type) and issubclass(game, Game)):
                raise TypeError("It is not a subclass of Game.")
            if not _SLUG.fullmatch(game.slug):
                raise ValueError("A slug is up to 32 lower-case letters, digits and hyphens.")
            if games.setdefault(game.slug, game) is not game:
                raise ValueError(f"Another game has the slug {game.slug!r}.")
        except Exception:
            logger.exception("The game at the entry point %s was left out.", entry_point.value)
    return games


GAMES = _Registry({game.slug: game for game in BUILT_IN})


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.lower())


def get_game(slug: str) -> type[Game]:
    """The game with this slug or title, in any case and spacing. Raises BadSetup."""
    if slug in GAMES:
        return GAMES[slug]
    for game in GAMES.values():
        if _letters(game.slug) == _letters(slug):
            return game
    raise BadSetup({"game": f"There is no game {slug[:40]!r}. Choose one of: {', '.join(GAMES)}."})


def new_game(slug: str, seats: int = 2, seed: bytes | str | int | None = None, **options: object) -> Game:
    """Deal a match. `seed` is 32 bytes, 64 hex digits or a whole number; without one, the deal is random."""
    return get_game(slug).start(seats, _seed_bytes(seed), options)[0]


def _seed_bytes(seed: bytes | str | int | None) -> bytes:
    if seed is None:
        return secrets.token_bytes(SEED_BYTES)
    if isinstance(seed, bytes):
        return seed
    try:
        return bytes.fromhex(seed) if isinstance(seed, str) else int(seed).to_bytes(SEED_BYTES)
    except (ValueError, OverflowError):
        raise BadSetup({"seed": "A seed is 32 bytes, 64 hex digits or a whole number from 0 up."}) from None
