"""Uploading a version, choosing the one that plays, and deleting code."""

import re
from collections.abc import Collection
from datetime import timedelta
from pathlib import PureWindowsPath

from django.conf import settings
from django.db import models, transaction
from django.db.models import F, Max, QuerySet, Sum
from django.utils import timezone

from cardhall.sandbox.uploads import Upload
from common import rates
from common.confirmations import Confirmation
from common.enqueue import enqueue_on_commit
from common.errors import Conflict, Forbidden, RateLimited, TooLarge
from common.limits import reached
from games.models import Incident, NoteBatch, Seat
from games.services.opening import lock_players
from hosting import limits, selectors
from hosting.models import Activation, Code, Version
from hosting.workflows import workflows
from players.models import Player
from players.services import bots

DRAFTS_KEPT = timedelta(hours=1)


def add(bot: Player, upload: Upload, label: str = "") -> Version:
    """Store the next version and queue its check. It takes over when it passes."""
    check_may_upload(bot)
    rates.spend(limits.UPLOADS, bot.owner_id)
    with transaction.atomic():
        lock_bot(bot)
        newest = selectors.versions_of(bot).aggregate(newest=Max("number", default=0))["newest"]
        if reached(newest, limits.VERSIONS_PER_BOT):
            raise TooLarge(f"A bot may have {limits.VERSIONS_PER_BOT} versions. Register a new bot.")
        if reached(selectors.being_checked().filter(bot__owner=bot.owner_id).count(), limits.CHECKING_PER_PERSON):
            raise RateLimited(f"{limits.CHECKING_PER_PERSON} of your uploads are still being checked.", 10)
        version = _store(bot, upload, number=newest + 1, label=label)
        Activation.objects.create(bot=bot, version=version, at=version.created_at)
        enqueue_on_commit("hosting.check", version.pk, queue="hosted")
    return version


@transaction.atomic
def add_draft(bot: Player, upload: Upload) -> Version:
    """Code for one match. It has no number, is not checked, and never takes over."""
    lock_bot(bot)
    return _store(bot, upload, number=None, status=Version.Status.READY)


def check_may_upload(bot: Player) -> None:
    if not settings.HOSTING:
        raise Forbidden("This server doesn't host bots. Run yours on your own machine, with `cardhall run`.")
    if not bot.is_active:
        raise Conflict(f"{bot.name} is retired or suspended, and takes no new code.")


def lock_bot(bot: Player) -> Player:
    """Lock it and its owner, and give its row as it is now."""
    return lock_players([bot.pk, bot.person_id or bot.pk])[bot.pk]


def _store(bot: Player, upload: Upload, **fields: object) -> Version:
    stored = Version.objects.filter(bot__owner=bot.owner_id).aggregate(size=Sum("size", default=0))["size"]
    if reached(stored + len(upload.data) - 1, limits.STORED_BYTES_PER_PERSON):
        raise TooLarge(
            f"A person's code may take {limits.STORED_BYTES_PER_PERSON // 2**20} MB in all. "
            "Delete the code of some old versions first."
        )
    version = Version.objects.create(
        bot=bot,
        filename=re.sub(r"[^\w. -]", "_", PureWindowsPath(upload.filename).name)[-100:],
        size=len(upload.data),
        sha256=upload.sha256,
        code_hash=upload.code_hash,
        is_python=upload.is_python,
        **fields,
    )
    Code.objects.create(version=version, data=upload.data)
    return version


@transaction.atomic
def activate(version: Version) -> None:
    """Have the bot play this version, in matches dealt from now on."""
    bot = lock_bot(version.bot)
    check_may_upload(bot)
    version.refresh_from_db()
    if version.status != Version.Status.READY:
        raise Conflict(f"Version {version.number} is {version.status}. Only one that is ready can play.")
    if not version.has_code:
        raise Conflict(f"The code of version {version.number} was deleted. Upload it again.")
    Activation.objects.create(bot=bot, version=version)
    follow_history(bot)
    version.bot = version.current_for = bot


def follow_history(bot: Player) -> None:
    """Have a locked bot play its owner's latest choice, whatever order the checks ended in."""
    history = selectors.history(bot)
    if current := next(filter(None, history), None):
        Version.objects.filter(current_for=bot).update(current_for=None)
        Version.objects.filter(pk=current.pk).update(current_for=bot)
    if history and (history[0] or bot.hosted):
        bots.set_upload(bot, history[0].name if history[0] else "")
    workflows.version_changed(bot)


def set_hosted(bot: Player, hosted: bool) -> None:
    """Stop hosting a locked bot, or host it again with the version that it last played."""
    if not hosted:
        Activation.objects.create(bot=bot)
        follow_history(bot)
    elif version := selectors.current_version(bot):
        activate(version)
    else:
        raise Conflict(f"{bot.name} has no version that is ready. Upload one, and it is hosted when that passes.")


def stop_hosting_confirmation(bot: Player) -> Confirmation:
    warning = f"It then plays only while you run it yourself. {workflows.effect_of_unhosting(bot)}".strip()
    return Confirmation(f"Stop hosting {bot.name}?", warning, "Stop hosting")


@transaction.atomic
def stop_hosting(bot: Player, confirmed: str) -> None:
    stop_hosting_confirmation(lock_bot(bot)).check(confirmed)
    bots.change(bot, hosted=False)


@transaction.atomic
def delete_code(version: Version) -> None:
    """The version stays, for the matches that it played."""
    bot = lock_bot(version.bot)
    version.refresh_from_db()
    in_use = bot.hosted and version.current_for_id is not None and not bot.retired_at
    playing = Seat.objects.filter(player=bot, version=version.name, live=True).exists()
    if in_use or playing or version.status == Version.Status.CHECKING or _is_frozen(version):
        raise Conflict(f"Version {version.number} is in use, being checked, or part of a tournament.")
    _delete_code(Version.objects.filter(pk=version.pk))


def _is_frozen(version: Version) -> bool:
    """An app above keeps a version's code by pointing to it with PROTECT."""
    return any(
        relation.field.model._base_manager.filter(**{relation.field.name: version}).exists()
        for relation in Version._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ForeignObjectRel) and relation.on_delete is models.PROTECT
    )


def delete_all_code(owner: Player, but: Collection[int] = ()) -> None:
    """With its bots' tracebacks and notes, which quote it. `but` has the ids of versions to keep."""
    _delete_code(Version.objects.filter(bot__owner=owner).exclude(pk__in=but))
    Incident.objects.filter(player__owner=owner, kind=Incident.Kind.ERROR).delete()
    NoteBatch.objects.filter(match__seats__player__owner=owner, match__seats__number=F("seat")).delete()


def _delete_code(versions: QuerySet[Version]) -> None:
    for code_hash in versions.filter(is_python=False, size__gt=0).values_list("code_hash", flat=True):
        enqueue_on_commit("hosting.forget_compiled", code_hash, queue="hosted")
    Code.objects.filter(version__in=versions).only("pk").delete()
    versions.filter(status=Version.Status.CHECKING).update(status=Version.Status.REJECTED)
    versions.update(size=0, problem="")


def delete_old_drafts() -> None:
    playing = Seat.objects.filter(version="draft", live=True).values("player")
    Version.objects.filter(number=None, created_at__lt=timezone.now() - DRAFTS_KEPT).exclude(bot__in=playing).delete()
