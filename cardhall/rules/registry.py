"""The games by slug. A game listed here is served, rated and tested like the rest."""

import re
import secrets

from .errors import BadSetup
from .flip.game import Flip
from .game import SEED_BYTES, Game
from .uno.flip import UnoFlip
from .uno.power_grab import UnoPowerGrab

GAMES: dict[str, type[Game]] = {game.slug: game for game in (UnoFlip, UnoPowerGrab, Flip)}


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
