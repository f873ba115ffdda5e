"""House bots are code, and each needs a Player row. `bootstrap` adds them all at every start."""

from cardhall.bots.house import house_names
from players import names
from players.models import Player


def add_all() -> None:
    for name in house_names():
        add_if_missing(name)


def add_if_missing(typed: str) -> None:
    """For services that seat a bot, in case its game was installed after `bootstrap` ran. Other names are ignored."""
    name = names.handle(typed)
    if name.startswith(names.HOUSE_PREFIX) and name in house_names():
        fields = {"name": name, "kind": Player.Kind.HOUSE, "accepts": Player.Accepts.ANYONE, "password": "!"}
        Player.objects.get_or_create(handle=name, defaults=fields)
