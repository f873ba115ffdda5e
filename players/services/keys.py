import hashlib
import secrets

from django.db import transaction

from common import limits, sql
from common.errors import ApiOrPageText, Conflict, TooLarge
from common.grouping.pauses import pause_point
from players.models import Key, Player

_PLAYERS = sql.Rows(Player)


def digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def issue(player: Player) -> tuple[Key, str]:
    """A new key and its text. Only a hash is stored, so the text can't be shown again."""
    text = "ch_" + secrets.token_hex(32)
    return add(player, digest(text), text[:9]), text


def add(player: Player, hashed: str, hint: str) -> Key:
    """Accept a key by its hash alone. Adding it again changes nothing."""
    if limits.reached(player.keys.exclude(digest=hashed).count(), limits.KEYS_PER_PLAYER):
        most = f"A player may have {limits.KEYS_PER_PLAYER} keys. Revoke one"
        raise TooLarge(ApiOrPageText(f"{most} with DELETE /api/v1/keys/ID.", page=f"{most} first."))
    key, _ = Key.objects.get_or_create(digest=hashed, defaults={"player": player, "hint": hint})
    if key.player_id != player.pk:
        raise Conflict("That key belongs to another account.")
    return key


@transaction.atomic
def replace_all(player: Player) -> str:
    player.keys.all().delete()
    return issue(player)[1]


def holder(key: str) -> Player | None:
    return _pause_to_find_holder(digest(key))


@pause_point
def _pause_to_find_holder(digests: list[str]) -> list[Player | None]:
    with_keys = f"JOIN players_key ON player_id = players_player.id WHERE {sql.among('digest')}"
    holders = _PLAYERS.select(with_keys, [sql.as_json(digests)], also=["digest"])
    found = {vars(player).pop("digest"): player for player in holders}
    return [found.get(each) for each in digests]
