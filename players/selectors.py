from django.db.models import Q, QuerySet

from common.errors import ApiOrPageText, Forbidden, NotFound

from . import names
from .models import Key, Player


def find(name: str, caller: Player | None = None) -> Player | None:
    """A player by name, as typed. `me` is the caller, and a deleted person is found under its placeholder."""
    handle = names.handle(name)
    if handle == "me":
        return caller
    if handle.startswith("deleted:"):
        return Player.objects.filter(name=handle).first()
    return None if handle.startswith("#") else Player.objects.filter(handle=handle).first()


def get(name: str, caller: Player | None = None) -> Player:
    if player := find(name, caller):
        return player
    raise NotFound(f"No player is named {name[:40]!r}.")


def own_bot(caller: Player, name: str, *, or_itself: bool = False) -> Player:
    handle, bot = names.handle(name)[:40], find(name, caller)
    if handle.startswith(names.HOUSE_PREFIX):
        house = f"{handle} belongs to the house."
        raise Forbidden(ApiOrPageText(f"{house} Its profile is at /players/{handle}.", page=house))
    if bot is None or not bot.is_bot:
        raise NotFound(f"No bot is named {name[:40]!r}. Check the name, or register it.")
    if bot.owner_id != caller.pk and not (or_itself and bot == caller):
        only = f"Only the owner of {bot.name} may do this."
        raise Forbidden(ApiOrPageText(f"{only} Use the owner's key.", page=only))
    return bot


def keys_of(person: Player) -> QuerySet[Key]:
    """A person's own keys, then their bots'."""
    holders = Player.objects.filter(Q(pk=person.pk) | Q(owner=person))
    return Key.objects.filter(player__in=holders).select_related("player").order_by("player", "-id")
