from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


def mark_current_versions(apps: Any, schema_editor: Any) -> None:
    current = apps.get_model("hosting", "Version").objects.filter(pk=models.F("bot__hosted_version_id"))
    current.update(current_for=models.F("bot"))
    # Nothing stopped the id from naming a version that is not there, and such a bot has nothing to play.
    hosted = apps.get_model("players", "Player").objects.filter(hosted=True)
    hosted.exclude(pk__in=current.values("bot")).update(hosted=False, version="")


class Migration(migrations.Migration):
    dependencies = [
        ("hosting", "0001_initial"),
        ("players", "0005_idempotency_key"),
    ]

    operations = [
        migrations.AddField(
            model_name="version",
            name="current_for",
            field=models.OneToOneField(
                blank=True,
                help_text="The bot that plays it if hosted.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.RunPython(mark_current_versions),
    ]
