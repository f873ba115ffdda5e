from datetime import timedelta
from typing import Any

from django.db import migrations
from django.utils import timezone

MOMENT = timedelta(microseconds=1)


def fill(apps: Any, schema_editor: Any) -> None:
    """Going back to a version left no trace, so the history is the simplest that agrees with what plays now."""
    Activation, Version = apps.get_model("hosting", "Activation"), apps.get_model("hosting", "Version")
    uploads = Version.objects.exclude(number=None).order_by("id").values_list("bot", "pk", "created_at")
    Activation.objects.bulk_create((Activation(bot_id=bot, version_id=pk, at=at) for bot, pk, at in uploads), 500)

    def choose(bot: int, version: int | None, before: Any) -> None:
        earlier = Activation.objects.filter(bot=bot, at__lt=before).exclude(
            version__status__in=["checking", "rejected"]
        )
        last = earlier.order_by("at", "id").last()
        if last and last.version_id != version:
            Activation.objects.create(bot_id=bot, version_id=version, at=last.at + MOMENT)

    now = timezone.now()
    for current in Version.objects.exclude(current_for=None).select_related("bot"):
        choose(current.bot_id, current.pk, now)
        if not current.bot.hosted:
            choose(current.bot_id, None, now)

    entries = apps.get_model("tournaments", "Entry").objects.filter(tournament__status="open", pinned=False)
    frozen = entries.filter(tournament__entries_close_at__lt=now).select_related("tournament")
    for entry in frozen.order_by("tournament__entries_close_at"):
        playable = Activation.objects.filter(bot=entry.player_id).exclude(version__status__in=["checking", "rejected"])
        latest = playable.order_by("at", "id").last()
        choose(entry.player_id, entry.hosted_version_id, entry.tournament.entries_close_at)
        if latest and latest != playable.order_by("at", "id").last():
            after = entry.tournament.entries_close_at
            Activation.objects.create(bot_id=entry.player_id, version_id=latest.version_id, at=after)


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0006_class_lists"), ("hosting", "0003_activation")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
