import base64
import secrets
from typing import Any

from django.db import transaction

from common import limits, rates
from common.addresses import check_webhook_url
from common.errors import ApiOrPageText, Conflict, TooLarge
from players.models import Player
from players.workflows import workflows

from . import accounts, keys


@transaction.atomic
def create(owner: Player, name: str, **settings: Any) -> Player:
    """A new bot, with no key yet. `settings` are those of `change`."""
    accounts.lock_member(owner, "register a bot")
    if limits.reached(owner.bots.filter(retired_at=None).count(), limits.BOTS_PER_PERSON):
        raise TooLarge(f"A person may have {limits.BOTS_PER_PERSON} bots. Retire one first.")
    rates.spend(limits.NEW_BOTS, owner.pk)
    bot = Player(name=name, kind=Player.Kind.BOT, owner=owner)
    bot.set_unusable_password()
    change(accounts.register(bot), **settings)
    return bot


@transaction.atomic
def change(bot: Player, **settings: Any) -> None:
    """Set any of hosted, version, max_matches, accepts and webhook_url. A webhook's address comes with a secret."""
    _check_not_retired(bot)
    # Read again under the lock, since a check that ends in a worker changes these too.
    bot.refresh_from_db(fields=["hosted", "version"], from_queryset=Player.objects.select_for_update(no_key=True))
    if settings.pop("hosted", None) == (not bot.hosted):
        workflows.set_hosted(bot, not bot.hosted)
        bot.refresh_from_db(fields=["hosted", "version"])
    if bot.plays_hosted and settings.get("version", bot.version) != bot.version:
        why = f"{bot.name} is hosted, so its version is that of its upload."
        raise Conflict(ApiOrPageText(f"{why} Set `hosted` to false first.", page=f"{why} Press Stop hosting first."))
    if "webhook_url" in settings:
        url = settings["webhook_url"] = check_webhook_url(settings["webhook_url"]) if settings["webhook_url"] else ""
        new_secret = "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()
        settings["webhook_secret"] = url and (bot.webhook_secret or new_secret)
    for field, value in settings.items():
        setattr(bot, field, value)
    bot.save(update_fields=list(settings))
    if "webhook_url" in settings:
        workflows.webhook_changed(bot)


def set_upload(bot: Player, name: str) -> None:
    """Record the name of the upload that the server plays for a locked bot. With no name, it is no longer hosted."""
    bot.hosted, bot.version = bool(name), name
    bot.save(update_fields=["hosted", "version"])


def rotate_key(bot: Player) -> str:
    _check_not_retired(bot)
    return keys.replace_all(bot)


def _check_not_retired(bot: Player) -> None:
    if bot.retired_at:
        raise Conflict(f"{bot.name} is retired. Register a new bot.")
