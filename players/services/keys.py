import hashlib
import secrets

from django.db import transaction

from common import limits
from common.errors import TooLarge
from common.sql import Rows
from players.models import Key, Player

_PLAYERS = Rows(Player)


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def issue(player: Player) -> tuple[Key, str]:
    """A new key and its text. Only a hash is stored, so the text can't be shown again."""
    if limits.reached(player.keys.count(), limits.KEYS_PER_PLAYER):
        raise TooLarge(f"A player may have {limits.KEYS_PER_PLAYER} keys. Revoke one with DELETE /api/v1/keys/ID.")
    text = "ch_" + secrets.token_hex(32)
    return Key.objects.create(player=player, digest=digest(text), hint=text[:9]), text


@transaction.atomic
def replace_all(player: Player) -> str:
    player.keys.all().delete()
    return issue(player)[1]


def revoke(key: Key) -> None:
    key.delete()


def holder(key: str) -> Player | None:
    found = _PLAYERS.select("WHERE id = (SELECT player_id FROM players_key WHERE digest = %s)", [digest(key)])
    return found[0] if found else None
