"""The admin account that a new server starts with."""

import secrets

from players import names
from players.models import Player


def create_if_missing() -> tuple[str, str] | None:
    """Its name and password, or None if there is an admin already."""
    if Player.objects.filter(is_superuser=True).exists():
        return None
    taken = Player.objects.filter(handle__in=["admin", names.tombstone("admin")]).exists()
    name, password = f"admin-{secrets.token_hex(2)}" if taken else "admin", secrets.token_urlsafe(15)
    Player.objects.create_superuser(name, password)
    return name, password
