from datetime import datetime

from django.conf import settings
from django.db.models import Q, QuerySet

from cardhall.sandbox.uploads import Upload, read_upload
from common.errors import NotFound
from players.models import Player

from .models import Activation, Code, Version


def versions_of(bot: Player) -> QuerySet[Version]:
    """Each comes with its bot from the same query, so that `status` and `in_use` agree when a check has just ended."""
    return bot.versions.filter(number__isnull=False).select_related("bot")


def newest_with_code(bot: Player) -> Version | None:
    return versions_of(bot).filter(size__gt=0).order_by("-number").first()


def get_version(bot: Player, number: int) -> Version:
    if version := versions_of(bot).filter(number=number).first():
        return version
    raise NotFound(f"{bot.name} has no version {number}.")


def current_version(bot: Player) -> Version | None:
    """The version that a bot plays while it is hosted."""
    return Version.objects.filter(current_for=bot).defer("problem").first()


def history(bot: Player, before: datetime | None = None) -> list[Version | None]:
    """The versions that its owner chose and that can play, latest first. None is where it stopped being hosted."""
    playable = Q(version=None) | Q(version__status=Version.Status.READY, version__size__gt=0)
    chosen = Activation.objects.filter(playable, Q(at__lt=before) if before else Q(), bot=bot).order_by("-at", "-id")
    return [each.version for each in chosen.select_related("version").defer("version__problem")]


def last_to_pass(game: str, versions: list[Version | None]) -> Version | None:
    """A version plays only the games whose check it passed. In the others, an earlier one goes on."""
    return next((version for version in versions if version and game in version.games), None)


def version_for(bot: Player, game: str) -> Version | None:
    """The version that a hosted bot plays this game with now."""
    current = current_version(bot)
    return current if current and game in current.games else last_to_pass(game, history(bot))


def being_checked() -> QuerySet[Version]:
    return Version.objects.filter(status=Version.Status.CHECKING)


def in_use() -> QuerySet[Version]:
    """The version that each hosted bot plays now. There are none while hosting is off."""
    versions = Version.objects.filter(bot__hosted=True, bot__is_active=True, current_for__isnull=False)
    return versions if settings.HOSTING else versions.none()


def code_of(version: Version) -> bytes | None:
    """The upload as it came. None once it is deleted."""
    data = Code.objects.filter(version=version).values_list("data", flat=True).first()
    return None if data is None else bytes(data)


def upload_of(version: Version) -> Upload | None:
    data = code_of(version)
    return None if data is None else read_upload(version.filename, data)


def files_of(version: Version) -> dict[str, bytes]:
    """By path. Deleted code has none."""
    upload = upload_of(version)
    return {} if upload is None else dict(upload.files)
