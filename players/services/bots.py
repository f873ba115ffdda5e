import base64
import secrets
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from common import limits, rates
from common.addresses import check_webhook_url
from common.errors import Conflict, Forbidden, TooLarge
from players import signals
from players.models import Player

from . import accounts, keys

_HOSTING_FIELDS = ["hosted", "hosted_version_id", "version"]


@transaction.atomic
def create(owner: Player, name: str, **settings: Any) -> tuple[Player, str]:
    """A new bot and its key. `settings` are those of `change`."""
    if owner.kind != Player.Kind.PERSON or owner.is_guest:
        raise Forbidden("Only a person who has signed up can register a bot. Use that person's key.")
    Player.objects.select_for_update(no_key=True).get(pk=owner.pk)
    if limits.reached(owner.bots.filter(retired_at=None).count(), limits.BOTS_PER_PERSON):
        raise TooLarge(f"A person may have {limits.BOTS_PER_PERSON} bots. Retire one first.")
    rates.spend(limits.NEW_BOTS, owner.pk)
    bot = Player(name=name, kind=Player.Kind.BOT, owner=owner)
    bot.set_unusable_password()
    change(accounts.register(bot), **settings)
    return bot, keys.issue(bot)[1]


@transaction.atomic
def change(bot: Player, **settings: Any) -> None:
    """Set any of hosted, version, max_matches, accepts and webhook_url. A webhook's address comes with a secret."""
    _check_not_retired(bot)
    _change_hosting(bot, settings.pop("hosted", None))
    if bot.plays_hosted and settings.get("version", bot.version) != bot.version:
        raise Conflict(f"{bot.name} is hosted, so its version is that of its upload. Set `hosted` to false first.")
    if "webhook_url" in settings:
        url = settings["webhook_url"] = check_webhook_url(settings["webhook_url"]) if settings["webhook_url"] else ""
        settings["webhook_secret"] = url and (bot.webhook_secret or _new_secret())
    for field, value in settings.items():
        setattr(bot, field, value)
    bot.save(update_fields=list(settings))
    if "webhook_url" in settings:
        signals.changed.send(Player, player=bot)


def _change_hosting(bot: Player, hosted: bool | None) -> None:
    """The row is read again under its lock, since a check that ends in a worker changes it too."""
    locked = Player.objects.select_for_update(no_key=True)
    bot.refresh_from_db(fields=_HOSTING_FIELDS, from_queryset=locked)
    if hosted and not bot.hosted:
        if bot.hosted_version_id is None:
            raise Conflict(f"{bot.name} has no version that is ready. Upload one, and it is hosted when that passes.")
        signals.hosting_asked.send(Player, player=bot)
        bot.refresh_from_db(fields=_HOSTING_FIELDS)
    elif hosted is False and bot.hosted:
        bot.hosted, bot.version = False, ""
        bot.save(update_fields=_HOSTING_FIELDS)
        signals.version_changed.send(Player, player=bot, submitted_at=timezone.now())


def host(bot: Player, version_id: int, name: str, submitted_at: datetime | None = None) -> None:
    """Have the server play one of a bot's uploads. Lock the bot first."""
    bot.hosted, bot.hosted_version_id, bot.version = True, version_id, name
    bot.save(update_fields=_HOSTING_FIELDS)
    signals.version_changed.send(Player, player=bot, submitted_at=submitted_at or timezone.now())


def rotate_key(bot: Player) -> str:
    _check_not_retired(bot)
    return keys.replace_all(bot)


def _check_not_retired(bot: Player) -> None:
    if bot.retired_at:
        raise Conflict(f"{bot.name} is retired. Register a new bot.")


def _new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
