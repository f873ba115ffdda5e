"""Checks that stored code is what was uploaded, and that each hosted bot has a version to play."""

import gzip
import hashlib
import zlib
from collections.abc import Iterator

from django.db.models import Exists, OuterRef

from common.snapshots import snapshot
from players.models import Player

from . import selectors
from .models import Runner, Version


def problems() -> Iterator[str]:
    """A sentence for each thing that is wrong."""
    for version_id in list(Version.objects.order_by("pk").values_list("pk", flat=True)):
        with snapshot():
            version = Version.objects.select_related("bot").filter(pk=version_id).first()
            code = selectors.code_of(version) if version else None
        if version and (code and hashlib.sha256(code).hexdigest()) != (version.sha256 if version.has_code else None):
            yield f"Version {version}: its stored code is not what was uploaded."

    playable = Version.objects.filter(
        current_for=OuterRef("pk"), bot=OuterRef("pk"), status=Version.Status.READY, size__gt=0
    )
    for bot in Player.objects.filter(~Exists(playable), hosted=True, retired_at=None):
        yield f"Bot {bot}: it is hosted, but has no version to play."

    for sha256 in list(Runner.objects.values_list("pk", flat=True)):
        if _hash_of_runner(Runner.objects.get(pk=sha256)) != sha256:
            yield f"Runner {sha256}: its stored bytes don't have this hash."


def _hash_of_runner(runner: Runner) -> str | None:
    try:
        return hashlib.sha256(gzip.decompress(runner.data)).hexdigest()
    except (OSError, EOFError, zlib.error):
        return None
